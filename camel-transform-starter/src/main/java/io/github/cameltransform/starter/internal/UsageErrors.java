package io.github.cameltransform.starter.internal;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with the arguments, briefly: under a page of help it would scroll out of sight. */
final class UsageErrors {
    private UsageErrors() {}

    /** For an option's setter to throw. */
    static IllegalArgumentException invalidValue(String flag, String reason) {
        return new IllegalArgumentException("Invalid value for option '" + flag + "': " + reason);
    }

    static int report(ParameterException mistake, PrintWriter err) {
        err.println(describe(mistake));
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return CommandLine.ExitCode.USAGE;
    }

    // When an option's setter refuses a value, picocli's own message names the Java method.
    private static String describe(ParameterException mistake) {
        Throwable worded = mistake.getCause() instanceof IllegalArgumentException refusal ? refusal : mistake;
        return String.valueOf(worded.getMessage());
    }
}
