package io.github.cameltransform.starter.internal;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "completion",
        description = "Prints a script with which a shell completes commands, flags, their values and files.",
        footer = "  source <(camel-transform completion bash)")
final class CompletionCommand implements Callable<Integer> {
    enum Shell {
        BASH,
        ZSH
    }

    // Picocli's script serves both shells. These wrap it to complete a file's name after an =, as in --source
    // NAME=FILE.
    private static final String FOR_BASH = """
            _camel-transform() {
              if [[ ${COMP_WORDS[COMP_CWORD]} != = && ${COMP_WORDS[COMP_CWORD-1]} != = ]]; then _complete_camel-transform; fi
            }
            complete -F _camel-transform -o default camel-transform
            """;
    private static final String FOR_ZSH = """
            _camel-transform() {
              if compset -P '*='; then _files; else _bash_complete -o default -F _complete_camel-transform; fi
            }
            compdef _camel-transform camel-transform
            """;

    @ParentCommand
    private Main main;

    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash (the default) or zsh.")
    private Shell shell = Shell.BASH;

    @Override
    public Integer call() {
        CommandLine all = main.commandLine();
        all.getSubcommands().values().forEach(command -> offerLowerCase(command.getCommandSpec()));
        Outputs.print(
                AutoComplete.bash(all.getCommandName(), all) + (shell == Shell.ZSH ? FOR_ZSH : FOR_BASH), main.out());
        return CommandLine.ExitCode.OK;
    }

    // Picocli would offer the names of an enum's constants as Java spells them.
    private static void offerLowerCase(CommandSpec command) {
        for (OptionSpec option : List.copyOf(command.options())) {
            if (option.type().isEnum()) {
                List<String> values = Stream.of(requireNonNull(option.type().getEnumConstants()))
                        .map(value -> value.toString().toLowerCase(Locale.ROOT))
                        .toList();
                command.remove(option)
                        .addOption(
                                option.toBuilder().completionCandidates(values).build());
            }
        }
    }
}
