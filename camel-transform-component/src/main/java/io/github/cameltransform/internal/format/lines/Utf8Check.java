package io.github.cameltransform.internal.format.lines;

/** Checks UTF-8 in a scan that is shown only the bytes outside ASCII, each with its offset. */
public final class Utf8Check {

    private long nextContinuation;
    private int continuationsLeft;
    private int lowestContinuation;
    private int highestContinuation;

    // The second byte's range is what rules out overlong forms, surrogates and code points past U+10FFFF.
    public boolean accept(int b, long at) {
        if (continuationsLeft > 0) {
            boolean sound = at == nextContinuation++ && b >= lowestContinuation && b <= highestContinuation;
            continuationsLeft--;
            lowestContinuation = 0x80;
            highestContinuation = 0xBF;
            return sound;
        }
        nextContinuation = at + 1;
        continuationsLeft = b >= 0xF0 ? 3 : b >= 0xE0 ? 2 : 1;
        lowestContinuation = b == 0xE0 ? 0xA0 : b == 0xF0 ? 0x90 : 0x80;
        highestContinuation = b == 0xED ? 0x9F : b == 0xF4 ? 0x8F : 0xBF;
        return b >= 0xC2 && b <= 0xF4;
    }

    public boolean isComplete() {
        return continuationsLeft == 0;
    }
}
