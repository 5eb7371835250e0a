package dev.dimload.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dimload.TestHome;
import java.io.File;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

class BrowserTest {
    private static final String FILE = "<img src=x onerror=alert(1)>_2024-02-01.csv";
    private static final String CELL = "<script>document.title='run'</script><b>bold</b>";

    private ChromeDriver browser;

    @BeforeEach
    void openBrowser() {
        Optional<File> chromium = onPath("chromium").or(() -> onPath("chromium-browser"));
        Optional<File> driver = onPath("chromedriver");
        boolean installed = chromium.isPresent() && driver.isPresent();
        String missing = "this test needs chromium and chromedriver on the PATH";
        assertThat(installed || System.getenv("CI") == null).as(missing).isTrue();
        assumeTrue(installed, missing);

        // With both paths given, Selenium Manager is never run.
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.get())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(driver.get())
                        .build(),
                options);
    }

    @AfterEach
    void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @Test
    void aVisitorGetsFromTheFrontPageToAMemberAndSeesHtmlAsText() {
        try (TestHome home = new TestHome().feed("tiers", "key: [id]\ncolumns: {id: {type: integer}, tier: {}}\n")) {
            home.load("tiers", "t_2024-01-01.csv", "id,tier\n1,red\n");
            home.tryLoad("tiers", "bad.csv", "id,tier\n<b>7</b>,red\n");
            home.load("tiers", FILE, "id,tier\n1," + CELL + "\n");
            try (RunningService service = RunningService.start(home)) {
                browser.get(service.url("/"));
                assertThat(text(".failures")).contains("bad.csv", "<b>7</b>");
                assertThat(browser.findElements(By.cssSelector(".chart a"))).hasSize(3);
                checkPage();

                follow(By.linkText(FILE), "/loads/3");
                assertThat(text("h1")).startsWith(FILE);
                assertThat(text(".changes del")).isEqualTo("red");
                assertThat(text(".changes mark")).isEqualTo(CELL);

                follow(By.linkText("tiers"), "/feeds/tiers");
                browser.findElement(By.name("key")).sendKeys("1");
                follow(By.tagName("button"), "/member?key=1");
                assertThat(text(".timeline .current")).contains("Version 2", FILE);
                assertThat(text(".timeline mark")).isEqualTo(CELL);

                assertThat(browser.manage().logs().get("browser"))
                        .as("what the browser refused or missed")
                        .isEmpty();
            }
        }
    }

    private void follow(By link, String address) {
        browser.findElement(link).click();
        await().atMost(RunningService.PATIENCE)
                .until(() -> String.valueOf(browser.getCurrentUrl()).endsWith(address));
        checkPage();
    }

    private void checkPage() {
        assertThat(browser.findElements(By.cssSelector("script, main img, main b")))
                .isEmpty();
        for (int width : new int[] {360, 1200}) {
            browser.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
            assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                    .as("%s fits %d pixels", browser.getCurrentUrl(), width)
                    .isEqualTo(true);
        }
    }

    private String text(String selector) {
        return browser.findElement(By.cssSelector(selector)).getText();
    }

    private static Optional<File> onPath(String program) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }
}
