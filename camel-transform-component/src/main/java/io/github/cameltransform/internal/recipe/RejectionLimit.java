package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.internal.document.Member;
import java.math.BigDecimal;

/** The most rows that a run may reject: so many, or so many in a hundred. */
public record RejectionLimit(BigDecimal most, boolean percent) {
    public static final RejectionLimit NONE_ALLOWED = new RejectionLimit(BigDecimal.ZERO, false);

    static RejectionLimit read(Member member) {
        String text = member.text().strip();
        if (text.matches("\\d{1,18}")) {
            return new RejectionLimit(new BigDecimal(text), false);
        }
        if (!text.matches("(\\d{1,2}(\\.\\d{1,9})?|100(\\.0{1,9})?) ?%")) {
            throw member.invalid("is " + text + ", but must be a number of rows such as 20, or a share such as 5%.");
        }
        return new RejectionLimit(new BigDecimal(text.replace("%", "").strip()), true);
    }

    public boolean isPassedBy(long rejected, long all) {
        BigDecimal allowed = percent ? most.multiply(BigDecimal.valueOf(all)).movePointLeft(2) : most;
        return BigDecimal.valueOf(rejected).compareTo(allowed) > 0;
    }

    @Override
    public String toString() {
        return most.toPlainString() + (percent ? "%" : "");
    }
}
