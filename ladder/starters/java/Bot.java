import java.util.Random;

/** A bot that plays at random. Make {@code choose} smarter. */
public class Bot {
    static final Random dice = new Random();

    /**
     * Returns an index into turn.moves(). turn.view() is what you can see, turn.events() what
     * happened since your last move, and start.components() the cards and the board.
     * System.err writes to your log.
     */
    static int choose(Game.Start start, Game.Decide turn) {
        if (turn.id() == 1) {
            System.err.println("Turn " + turn.view().turn() + ": " + turn.moves().size()
                    + " moves, such as " + turn.moves().get(0).type());
            // Seeded from the match, so that `ladder replay debug` sees the same choices.
            dice.setSeed(start.seedHash().hashCode() + start.seat());
        }
        return dice.nextInt(turn.moves().size());
    }

    public static void main(String[] args) {
        Protocol.play(Bot::choose);
    }
}
