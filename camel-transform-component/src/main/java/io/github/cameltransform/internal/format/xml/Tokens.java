package io.github.cameltransform.internal.format.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A buffer of small numbers and texts, seven bits to a byte. A text ends with 0, which is no character in XML. */
final class Tokens {
    /** Of an element. It follows the element's texts and members, which are numbered from {@link #FIRST_MEMBER}. */
    static final int END = 0;

    static final int TEXT = 1;
    static final int FIRST_MEMBER = 2;

    private static final int MOST_BYTES_PER_CHARACTER = 3;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] bytes = new byte[256];
    private int size;
    private int position;

    int size() {
        return size;
    }

    void truncate(int length) {
        size = length;
        position = 0;
    }

    void put(long number) {
        if (number <= 0x7F && size < bytes.length) {
            bytes[size++] = (byte) number;
        } else {
            reserve(10);
            putReserved(number);
        }
    }

    /** Without the closing 0. True if they are all ASCII. */
    boolean putCharacters(char[] characters, int start, int length) {
        reserve(MOST_BYTES_PER_CHARACTER * length);
        byte[] to = bytes;
        int at = size;
        int all = 0;
        for (int i = 0; i < length; i++) {
            all |= characters[start + i];
            to[at + i] = (byte) characters[start + i];
        }
        if (all <= 0x7F) {
            size += length;
            return true;
        }
        for (int i = 0; i < length; i++) {
            putReserved(characters[start + i]);
        }
        return false;
    }

    void putText(String text) {
        reserve(text.length() + 1);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > 0x7F) {
                reserve(MOST_BYTES_PER_CHARACTER + text.length() - i);
            }
            putReserved(c);
        }
        bytes[size++] = 0;
    }

    void putAll(Tokens other) {
        reserve(other.size);
        System.arraycopy(other.bytes, 0, bytes, size, other.size);
        size += other.size;
    }

    private void putReserved(long number) {
        long rest = number;
        for (; rest > 0x7F; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, size + more + size / 4);
        }
    }

    boolean hasNext() {
        return position < size;
    }

    int next() {
        return bytes[position] >= 0 ? bytes[position++] : (int) nextLong();
    }

    long nextLong() {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            int part = bytes[position++];
            number |= (long) (part & 0x7F) << shift;
            if (part >= 0) {
                return number;
            }
        }
    }

    String nextText() {
        int start = position;
        int end = start;
        // Eight bytes at a time, up to the first that is 0 or not ASCII.
        while (end + Long.BYTES <= size) {
            long word = (long) WORDS.get(bytes, end);
            long stops = ((word - 0x0101010101010101L) | word) & 0x8080808080808080L;
            end += Long.numberOfTrailingZeros(stops) >>> 3;
            if (stops != 0) {
                break;
            }
        }
        int continued = 0;
        for (; bytes[end] != 0; end++) {
            continued += bytes[end] >>> 31;
        }
        if (continued == 0) {
            position = end + 1;
            return new String(bytes, start, end - start, ISO_8859_1);
        }
        StringBuilder text = new StringBuilder(end - start - continued);
        while (position < end) {
            text.append((char) next());
        }
        position++;
        return text.toString();
    }

    /** For writing all of it. */
    ByteBuffer content() {
        return ByteBuffer.wrap(bytes, 0, size);
    }

    /** For reading so many bytes in place of what it holds. */
    ByteBuffer replacement(int length) {
        truncate(0);
        reserve(length);
        size = length;
        return content();
    }
}
