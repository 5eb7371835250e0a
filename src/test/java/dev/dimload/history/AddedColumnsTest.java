package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AddedColumnsTest {
    private final MemberTable table = new MemberTable("team:2 region:2").after("Jan: red -");

    @Test
    void theFirstLoadThatCarriesAColumnFillsItInAndStartsNoVersion() {
        assertThat(table.load("Feb: red +north")).isEqualTo("type1");
        assertThat(table.versions()).containsExactly("Jan on | red north");
    }

    @Test
    void laterChangesFollowTheColumnsType() {
        table.after("Feb: red +north", "Mar: red south");

        assertThat(table.versions()).containsExactly("Jan to Mar | red north", "Mar on | red south");
    }

    @Test
    void aVersionThatTheFillingRowClosesStaysEmpty() {
        table.after("Feb: blue +north");

        assertThat(table.versions()).containsExactly("Jan to Feb | red null", "Feb on | blue north");
    }

    @Test
    void aLateRowThatCarriesTheColumnFillsItInInstead() {
        table.after("Mar: red +north", "Feb: red south");

        assertThat(table.versions()).containsExactly("Jan to Mar | red south", "Mar on | red north");
    }
}
