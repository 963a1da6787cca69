package io.github.cameltransform.internal.draft;

import io.github.cameltransform.internal.support.Names;
import java.util.regex.Pattern;

/** Tells the name of an id or a code from that of a quantity. */
final class CodeNames {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern CODE = Pattern.compile(
            "(id|code|sku|zip|ean|isbn)( .*)?|(.* )?(id|key|ref|reference|sku|zip|ean|isbn|version|identifier|\\S*(code|nr|nummer))|.+ (no|num|number)|account");

    private CodeNames() {}

    static boolean matches(String column) {
        return CODE.matcher(
                        Names.key(BETWEEN_WORDS.matcher(column).replaceAll(" ").strip()))
                .matches();
    }
}
