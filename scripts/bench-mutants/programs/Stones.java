import java.util.Scanner;

/** An object holds the pile and whose turn it is, and the winner is named after the loop. */
public class Stones {
    private final Scanner in = new Scanner(System.in);
    private int stones = 22;
    private boolean playersTurn = true;

    private int playerMove() {
        while (true) {
            System.out.print("Enter the number of stones to remove (1-3): ");
            if (!in.hasNextLine()) System.exit(0);
            String text = in.nextLine().trim();
            if (!text.matches("-?[0-9]{1,6}")) {
                System.out.println("Error: digits only.");
                continue;
            }
            int n = Integer.parseInt(text);
            if (n >= 1 && n <= 3 && n <= stones) return n;
            System.out.println("Error: illegal move.");
        }
    }

    private int computerMove() {
        int n = 1;
        for (int k = 1; k <= 3; k++) {
            if ((stones - k) % 4 == 1) n = k;
        }
        System.out.println("The computer removes " + n + " stone(s).");
        return n;
    }

    private void play() {
        System.out.println("Do not remove the last stone, or you lose.");
        while (stones > 0) {
            System.out.println("The pile has " + stones + " stone(s).");
            stones -= playersTurn ? playerMove() : computerMove();
            playersTurn = !playersTurn;
        }
        if (playersTurn) {
            System.out.println("Game over. You won!");
        } else {
            System.out.println("Game over. The computer won!");
        }
    }

    public static void main(String[] args) {
        new Stones().play();
    }
}
