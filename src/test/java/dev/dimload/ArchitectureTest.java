package dev.dimload;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ArchitectureTest {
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
            "dimension",
            "fact",
            "route",
            "web",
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
                .because("the order is " + String.join(", ", ORDER) + ". Move the code to the later package, or have "
                        + name + " declare an interface for the later one to implement")
                .allowEmptyShould(true)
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
                .because(
                        "they are pure functions. Pass them plain values, and do the reading and writing in dimension or route")
                .check(PRODUCT);
    }

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.dimload." + name + "..").toArray(String[]::new);
    }
}
