"""Each player has a function, and bad input raises an exception."""


def ask(matches: int) -> int:
    while True:
        try:
            count = int(input("Your turn. Pick up 1-3 matches: "))
        except ValueError:
            print("Sorry, that is not a whole number.")
            continue
        if abs(count) > 9999:
            print("Sorry, that number is far too long.")
        elif not 1 <= count <= 3:
            print("Sorry, that is not allowed.")
        elif count > matches:
            print("Sorry, not enough matches.")
        else:
            return count


def choose(matches: int) -> int:
    return (matches - 1) % 4 or 1


def main() -> None:
    matches = 22
    print("The player who picks up the last match loses.")
    while True:
        print(f"Matches remaining: {matches}")
        matches -= ask(matches)
        if matches <= 0:
            print("I win, better luck next time.")
            break
        print(f"Matches remaining: {matches}")
        mine = choose(matches)
        print(f"I pick up {mine}.")
        matches -= mine
        if matches <= 0:
            print("Congratulations, you win!")
            break


main()
