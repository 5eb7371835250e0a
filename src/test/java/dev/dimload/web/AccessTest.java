package dev.dimload.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dimload.TestHome;
import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AccessTest {
    private final TestHome home = new TestHome();

    @AfterEach
    void removeHome() {
        home.close();
    }

    @Test
    void anAddressOtherThanLoopbackNeedsAPassword() {
        home.env().put("DIMLOAD_WEB_PASSWORD", " ");
        assertThatThrownBy(() -> access("0.0.0.0"))
                .isInstanceOf(WrongSetup.class)
                .hasMessageContaining("DIMLOAD_WEB_PASSWORD");

        home.env().put("DIMLOAD_WEB_PASSWORD", "open");
        assertThat(access("0.0.0.0").answersTo("warehouse.example")).isTrue();
        assertThat(access("0.0.0.0").admits(null)).isFalse();
    }

    @Test
    void aPortOutOfRangeIsWrongUsage() {
        TestHome.Result result = home.run("run", "--port", "70000");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("--port 70000 is no port");
    }

    @Test
    void thePropertyMayNameAVariableAndYieldsToTheEnvironment() {
        home.write("application.properties", "dimload.web.password={{env:PAGE}}\n");
        assertThatThrownBy(() -> access("127.0.0.1"))
                .isInstanceOf(WrongSetup.class)
                .hasMessageContaining("not set");

        home.env().put("PAGE", "first");
        assertThat(access("127.0.0.1").admits("first")).isTrue();

        home.env().put("DIMLOAD_WEB_PASSWORD", "second");
        assertThat(access("127.0.0.1").admits("first")).isFalse();
    }

    @Test
    void aPasswordThatIsSetIsAskedOnLoopbackForAllButHealth() throws IOException {
        home.write("application.properties", "dimload.web.password=sé:same\n");
        try (RunningService service = RunningService.start(home)) {
            assertThat(service.get("/health").statusCode()).isEqualTo(200);
            for (String path :
                    List.of("/", "/metrics", "/loads/1/reports/rejected", "/nothing", "/health/../metrics")) {
                assertThat(service.raw(path, "localhost"))
                        .as(path)
                        .startsWith("HTTP/1.1 401")
                        .containsIgnoringCase("WWW-Authenticate: Basic")
                        .contains("realm=\"dimload\", charset=\"UTF-8\"");
            }
            for (String wrong : List.of(basic("me:sé"), basic("me:"), basic("same"), "Basic !!", "Bearer x")) {
                assertThat(service.get("/", "Authorization", wrong).statusCode())
                        .as(wrong)
                        .isEqualTo(401);
            }
            await().untilAsserted(() -> assertThat(service.get("/", "Authorization", basic("anyone:sé:same"))
                            .body())
                    .contains("No feeds yet")
                    .doesNotContain("sé:same"));
        }
    }

    private Access access(String host) {
        return Access.of(host, 8480, home.path(), home.env());
    }

    private static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }
}
