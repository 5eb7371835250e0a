package dev.dimload.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            Customer ID,  customer_id
            CustomerID,   customer_id
            customerIDs,  customer_ids
            HTTPStatus,   http_status
            Address1,     address1
            Line2Text,    line2_text
            'Order #',    order
            Größe (cm),   größe_cm
            Номер счёта,  номер_счёта
            """)
    void aHeaderAndItsSnakeCaseNameMatch(String header, String snake) {
        assertThat(Names.snake(header)).isEqualTo(snake);
        assertThat(Names.fold(header)).isEqualTo(Names.fold(snake));
    }

    @Test
    void foldingKeepsDifferentNamesApart() {
        assertThat(List.of("名前", "住所", "#", "%", "a1", "a2").stream().map(Names::fold))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyANearNameIsSuggested() {
        List<String> settings = List.of("max_rejects", "max_deletes", "key", "timezone");
        assertThat(Names.nearest("max_reject", settings)).contains("max_rejects");
        assertThat(Names.nearest("zone", settings)).contains("timezone");
        assertThat(Names.nearest("colour", settings)).isEmpty();
        assertThat(Names.nearest("a", List.of("b"))).isEmpty();
    }

    @Test
    void aShownValueStaysOnOneShortLine() {
        assertThat(MessageText.value("a\nb\0\u202E")).isEqualTo("\"a\\nb\\u0000\\u202E\"");
        assertThat(MessageText.value("x".repeat(500))).isEqualTo("\"" + "x".repeat(80) + "...\" (500 characters)");
        assertThat(MessageText.value(null)).isEqualTo("null");
    }
}
