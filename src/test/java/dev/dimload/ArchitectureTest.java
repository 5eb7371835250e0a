package dev.dimload;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ArchitectureTest {
    /** Each with its sub-packages. */
    private static final List<String> ORDER = List.of(
            "problem",
            "value",
            "history",
            "feed",
            "source",
            "warehouse",
            "ledger",
            "inbox",
            "load",
            "dimension.table",
            "dimension.keys",
            "dimension.load",
            "fact",
            "action.check",
            "action.status",
            "action.keep",
            "action.erase",
            "action.replay",
            "route",
            "service",
            "web",
            "ssis.dtsx",
            "ssis.sql",
            "ssis.flow",
            "ssis.write",
            "cli");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.dimload");

    @ParameterizedTest
    @FieldSource("ORDER")
    void aPackageUsesOnlyThoseBeforeIt(String name) {
        List<String> later = ORDER.subList(ORDER.indexOf(name) + 1, ORDER.size());
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of(name)))
                .should()
                .dependOnClassesThat(resideInAnyPackage(packages(later)))
                .because("each package can be read knowing only those before it: " + String.join(", ", ORDER)
                        + ". Move the code to the later package, or have " + name
                        + " declare an interface for the later one to implement")
                .check(PRODUCT);
    }

    @Test
    void everyPackageHasItsPlaceInTheOrder() {
        classes()
                .should()
                .resideInAnyPackage(packages(ORDER))
                .because("the order covers all the code. Add a new package to ORDER, after those that it uses")
                .check(PRODUCT);
    }

    @Test
    void valuesAndTheRulesOfHistoryKnowNothingOfCamelOrJdbc() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("value", "history")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.camel..", "java.sql..", "javax.sql..", "org.postgresql..", "org.springframework..")
                .because("they are pure functions, and are tested without a database. Pass them plain values")
                .check(PRODUCT);
    }

    @Test
    void theStepsOfALoadKnowNothingOfCamel() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(ORDER.subList(ORDER.indexOf("warehouse"), ORDER.indexOf("route"))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .because(
                        "the order of the steps, and the branches, must be plain to see in route. Give the step a method, and call it there")
                .check(PRODUCT);
    }

    @Test
    void theSeamKnowsNoFormat() {
        noClasses()
                .that()
                .resideInAPackage("dev.dimload.source")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.dimload.source.*")
                .because("a format is one folder and one line in RowFormats. Move what formats share up into source")
                .check(PRODUCT);
    }

    @Test
    void onlyTheLedgerHasSqlOnTheDimloadSchema() throws IOException {
        Pattern sql = Pattern.compile("(from|into|update|join|copy) dimload\\.\\w");
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(any -> !any.getParent().endsWith("ledger"))
                    .toList()) {
                assertThat(sql.matcher(Files.readString(file)).find())
                        .as(
                                "%s has SQL on the dimload schema. Its format is a promise to users, so a migration must find all of that in ledger",
                                file)
                        .isFalse();
            }
        }
    }

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.dimload." + name + "..").toArray(String[]::new);
    }
}
