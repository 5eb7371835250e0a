package dev.dimload.route;

import static java.util.Objects.requireNonNull;

import dev.dimload.load.Load;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.NamedNode;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.spi.Policy;
import org.apache.camel.support.ExpressionAdapter;

/** Typed ways into an exchange, so that a route can name a load's steps by method reference. */
public final class Steps {
    public static final String SESSION = "dimload.session";
    static final String LOAD = "dimload.load";
    static final String TABLE_LOAD = "dimload.tableLoad";

    private Steps() {}

    static Load load(Exchange exchange) {
        return requireNonNull(exchange.getProperty(LOAD, Load.class));
    }

    static <L extends TableLoad> L tableLoad(Exchange exchange, Class<L> type) {
        return requireNonNull(exchange.getProperty(TABLE_LOAD, type));
    }

    public static <T> T body(Exchange exchange, Class<T> type) {
        return type.cast(requireNonNull(exchange.getMessage().getBody()));
    }

    static Expression computed(Function<Exchange, Object> function) {
        return new ExpressionAdapter() {
            @Override
            public Object evaluate(Exchange exchange) {
                return function.apply(exchange);
            }
        };
    }

    /** For {@code enrich}, whose two exchanges are always there. */
    static AggregationStrategy merging(BinaryOperator<Exchange> merge) {
        return (original, resource) -> merge.apply(requireNonNull(original), requireNonNull(resource));
    }

    /** Camel asks a loop's condition again even after a step in it has failed. */
    static Predicate unlessFailed(Predicate condition) {
        return exchange -> exchange.getException() == null && condition.matches(exchange);
    }

    /** A policy whose second argument runs the steps inside it, and throws what they failed with. */
    static Policy around(BiConsumer<Exchange, Runnable> policy) {
        return new Policy() {
            @Override
            public void beforeWrap(Route route, NamedNode definition) {}

            @Override
            public Processor wrap(Route route, Processor steps) {
                return exchange -> policy.accept(exchange, () -> run(steps, exchange));
            }
        };
    }

    /** Camel's splitter reads on after a failed chunk, unless the load's iterators are told to end. */
    static Policy haltOnFailure() {
        return around((exchange, steps) -> {
            boolean done = false;
            try {
                steps.run();
                done = true;
            } finally {
                if (!done) {
                    load(exchange).halt();
                }
            }
        });
    }

    /** Takes an exchange's failure off it, and throws it as a {@link Problem}. */
    public static void throwFailure(Exchange exchange) {
        Exception failure = exchange.getException();
        if (failure != null) {
            exchange.setException(null);
            throw Problems.explain(failure);
        }
    }

    public static void run(Processor steps, Exchange exchange) {
        try {
            steps.process(exchange);
        } catch (Exception e) {
            exchange.setException(e);
        }
        throwFailure(exchange);
    }
}
