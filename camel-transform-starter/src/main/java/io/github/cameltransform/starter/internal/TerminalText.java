package io.github.cameltransform.starter.internal;

import java.util.Arrays;
import java.util.HexFormat;

/** What text does on a terminal: how wide it is, and which of its characters must not get there. */
final class TerminalText {
    private static final int SOFT_HYPHEN = 0xAD;

    /** Where the runs of East Asian wide characters and emoji start, each followed by where it has ended. */
    private static final int[] WIDE =
            Arrays.stream("""
            1100 1160 231A 231C 2329 232B 23E9 23ED 23F0 23F1 23F3 23F4 25FD 25FF 2614 2616 2648 2654 267F 2680
            2693 2694 26A1 26A2 26AA 26AC 26BD 26BF 26C4 26C6 26CE 26CF 26D4 26D5 26EA 26EB 26F2 26F4 26F5 26F6
            26FA 26FB 26FD 26FE 2705 2706 270A 270C 2728 2729 274C 274D 274E 274F 2753 2756 2757 2758 2795 2798
            27B0 27B1 27BF 27C0 2B1B 2B1D 2B50 2B51 2B55 2B56 2E80 303F 3041 A4D0 A960 A980 AC00 D7A4 F900 FB00
            FE10 FE1A FE30 FE70 FF01 FF61 FFE0 FFE7 16FE0 1B300 1F004 1F005 1F0CF 1F0D0 1F18E 1F18F 1F191 1F19B
            1F200 1F321 1F32D 1F336 1F337 1F37D 1F37E 1F394 1F3A0 1F3CB 1F3CF 1F3D4 1F3E0 1F3F1 1F3F4 1F3F5
            1F3F8 1F43F 1F440 1F441 1F442 1F4FD 1F4FF 1F53E 1F54B 1F54F 1F550 1F568 1F57A 1F57B 1F595 1F597
            1F5A4 1F5A5 1F5FB 1F650 1F680 1F6C6 1F6CC 1F6CD 1F6D0 1F6D3 1F6D5 1F6E0 1F6EB 1F6ED 1F6F4 1F6FD
            1F7E0 1F7F1 1F90C 1FA00 1FA70 1FB00 20000 3FFFE
            """.split("\\s+")).mapToInt(HexFormat::fromHexDigits).toArray();

    private TerminalText() {}

    /** In cells. Terminals disagree on emoji that are made of several characters; here the parts add up. */
    static int width(String text) {
        return text.codePoints().map(TerminalText::width).sum();
    }

    /** With an escape such as {@code \n} for each character that a terminal would obey. */
    static String onOneLine(String text) {
        return escaped(text, "");
    }

    /** As {@link #onOneLine}, but line feeds and tabs stay. */
    static String keepingLayout(String text) {
        return escaped(text, "\n\t");
    }

    private static String escaped(String text, String kept) {
        StringBuilder visible = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (isObeyed(next) && kept.indexOf(next) < 0) {
                visible.append(escape(next));
            } else {
                visible.append(next);
            }
        }
        return visible.toString();
    }

    // The two ranges break lines, or turn the direction of what follows.
    private static boolean isObeyed(char character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202E)
                || (character >= 0x2066 && character <= 0x2069);
    }

    private static String escape(char character) {
        return switch (character) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(character);
        };
    }

    private static int width(int character) {
        if (character <= SOFT_HYPHEN) {
            return 1;
        }
        int type = Character.getType(character);
        boolean joinsAHangulSyllable = character >= 0x1160 && character <= 0x11FF;
        if (type == Character.NON_SPACING_MARK
                || type == Character.ENCLOSING_MARK
                || type == Character.FORMAT
                || joinsAHangulSyllable) {
            return 0;
        }
        int found = Arrays.binarySearch(WIDE, character);
        int boundsPassed = found < 0 ? -found - 1 : found + 1;
        return 1 + boundsPassed % 2;
    }
}
