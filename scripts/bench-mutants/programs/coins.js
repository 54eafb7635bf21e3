// Each turn is a callback, and the moves come from a table.
const rl = require("readline").createInterface({ input: process.stdin, output: process.stdout, terminal: false });
const BEST = [3, 1, 1, 2];

function finish(message) {
  console.log(message);
  process.exit(0);
}

function retry(coins, message) {
  console.log(message);
  humanTurn(coins);
}

function humanTurn(coins) {
  console.log(`${coins} coins on the table.`);
  rl.question("How many will you take (1, 2 or 3)? ", (text) => {
    if (!/^-?\d{1,6}$/.test(text.trim())) return retry(coins, "That is not a number. Try again.");
    let n = Number(text);
    if (n < 1 || n > 3) return retry(coins, "You can't take that many. Try again.");
    if (n > coins) return retry(coins, "Too few coins for that. Try again.");
    if (coins - n <= 0) return finish("You got the last coin, so you lose.");
    botTurn(coins - n);
  });
}

function botTurn(coins) {
  const n = BEST[coins % 4];
  console.log(`The bot takes ${n}.`);
  if (coins - n <= 0) return finish("The bot got the last coin, so you win.");
  humanTurn(coins - n);
}

console.log("Whoever gets the last coin loses.");
humanTurn(22);
