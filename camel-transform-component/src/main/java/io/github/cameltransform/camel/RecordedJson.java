package io.github.cameltransform.camel;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.impl.UnknownSerializer;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import io.github.cameltransform.internal.support.JavaScalars;
import java.io.IOException;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes Java values as JSON, in which a time is spelled as it is on its own. */
final class RecordedJson {
    private static final List<Class<?>> TIMES =
            List.of(Date.class, Calendar.class, TemporalAccessor.class, TemporalAmount.class, ZoneId.class);
    private static final List<Class<?>> PLAIN =
            List.of(String.class, Number.class, Boolean.class, UUID.class, Throwable.class);
    private static final ObjectMapper JSON = new ObjectMapper()
            .registerModule(times().addKeySerializer(Object.class, new Key()).setSerializerModifier(new NoJdkBeans()));

    private RecordedJson() {}

    /** A value that is a JSON string, such as a URI, comes without its quotes. */
    static String of(Object value) throws IOException {
        String json = JSON.writeValueAsString(value);
        return json.startsWith("\"") ? JSON.readValue(json, String.class) : json;
    }

    /** The text of a value that has no parts. A java.time value keeps its usual one, which may name a zone. */
    static Optional<String> scalar(Object value) {
        Object standard = JavaScalars.standard(value);
        return Stream.concat(PLAIN.stream(), TIMES.stream()).anyMatch(type -> type.isInstance(standard))
                ? Optional.of(value instanceof TemporalAccessor ? value.toString() : JavaScalars.text(value))
                : Optional.empty();
    }

    private static SimpleModule times() {
        SimpleModule module = new SimpleModule();
        TIMES.forEach(type -> module.addSerializer(type, new Time()));
        return module;
    }

    private static final class Time extends JsonSerializer<Object> {
        @Override
        public void serialize(Object time, JsonGenerator json, SerializerProvider provider) throws IOException {
            json.writeString(scalar(time).orElseThrow());
        }
    }

    /** Jackson would use any key's toString. */
    private static final class Key extends JsonSerializer<Object> {
        @Override
        public void serialize(Object key, JsonGenerator json, SerializerProvider provider) throws IOException {
            Optional<String> scalar = scalar(key);
            json.writeFieldName(scalar.isPresent() ? scalar.get() : of(key));
        }
    }

    /** The getters of a JDK class are not its data: a stream of rows would be written as {"parallel":false}. */
    private static final class NoJdkBeans extends BeanSerializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public JsonSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription bean, JsonSerializer<?> serializer) {
            Class<?> type = bean.getBeanClass();
            return serializer instanceof BeanSerializerBase && type.getName().startsWith("java.")
                    ? new UnknownSerializer(type)
                    : serializer;
        }
    }
}
