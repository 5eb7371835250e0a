package dev.dimload.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvironmentTest {
    private final Environment environment = new Environment(Map.of("A", "$1 {{env:A}}"));

    @Test
    void aPropertyKeepsBackslashesAndIncompleteReferences() {
        assertThat(environment.fillProperty(
                        "c:\\{{env:A}}|{{env:B:x:y}}|{{env:B:}}|{{env:", IllegalStateException::new))
                .isEqualTo("c:\\$1 {{env:A}}|x:y||{{env:");
    }

    @Test
    void aPropertyFailsOnItsFirstUnsetVariable() {
        assertThatThrownBy(() -> environment.fillProperty("{{env:B}}{{env:C}}", IllegalStateException::new))
                .hasMessage("B");
    }

    @Test
    void aSettingNamesEachUnsetVariableUpToAnIncompleteReference() {
        List<String> problems = new ArrayList<>();

        assertThat(environment.fillSetting("{{env:B}}{{env: {{env:C}}", problems::add))
                .isEmpty();
        assertThat(problems)
                .containsExactly(
                        "the environment variable B is not set. Set it, or give a default: {{env:B:VALUE}}.",
                        "a reference to the environment is incomplete. Write it as {{env:NAME}}.");
    }
}
