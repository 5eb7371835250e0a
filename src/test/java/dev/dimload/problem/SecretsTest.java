package dev.dimload.problem;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            at postgresql://ann:s3cret@db/dw now         | at postgresql://ann:***@db/dw now
            postgres://ann:s3@cr/e#t@db:5432/dw          | postgres://ann:***@db:5432/dw
            postgres://ann@corp:s3cret@db/dw             | postgres://ann@corp:***@db/dw
            jdbc:postgresql://db/dw?password=s3&ssl=true | jdbc:postgresql://db/dw?password=***&ssl=true
            jdbc:postgresql://db:1/dw?password=s@3       | jdbc:postgresql://db:1/dw?password=***
            jdbc:sqlserver://db;PASSWORD={a;b}}c};user=x | jdbc:sqlserver://db;PASSWORD=***;user=x
            host=db password = 'two words' user=ann      | host=db password = *** user=ann
            sftp://db/in?password=RAW(a&b)&binary=true   | sftp://db/in?password=***&binary=true
            jdbc:oracle:thin:ann/s3cret@db:1521/dw       | jdbc:oracle:thin:ann/***@db:1521/dw
            """)
    void masksThePassword(String text, String hidden) {
        assertThat(Secrets.hide(text)).isEqualTo(hidden);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://ann@db:5432/dw",
                "jdbc:postgresql://db:5432/dw?user=ann@corp",
                "Key (email)=(a@b.c)"
            })
    void leavesOtherTextAlone(String text) {
        assertThat(Secrets.hide(text)).isEqualTo(text);
    }

    @Test
    void copesWithAVeryLongMessage() {
        assertThat(Secrets.hide("password='" + "x".repeat(1_000_000) + "'")).isEqualTo("password=***");
    }
}
