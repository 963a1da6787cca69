package rain;

import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;

/** Runs the README's route, which the install script fills in, over one file. */
public class Rain extends RouteBuilder {
    @Override
    public void configure() {
        // FROM THE README
    }

    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.configure().withDurationMaxMessages(1).withDurationMaxSeconds(60).addRoutesBuilder(new Rain());
        main.run();
    }
}
