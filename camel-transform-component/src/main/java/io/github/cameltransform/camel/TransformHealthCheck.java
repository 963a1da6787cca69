package io.github.cameltransform.camel;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.api.TransformStatus;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckResultBuilder;

/** Whether a good message would succeed and take effect. It is about readiness only, since a restart frees no disk. */
final class TransformHealthCheck implements HealthCheck {
    private final TransformComponent component;
    private final String id;
    private volatile boolean enabled = true;

    TransformHealthCheck(TransformComponent component, String name) {
        this.component = component;
        this.id = "component:" + name;
    }

    @Override
    public Result call(Map<String, Object> options) {
        HealthCheckResultBuilder result = HealthCheckResultBuilder.on(this)
                .details(getMetaData())
                .detail(CHECK_KIND, options.getOrDefault(CHECK_KIND, Kind.ALL));
        if (!enabled) {
            return result.unknown()
                    .message("Disabled")
                    .detail(CHECK_ENABLED, false)
                    .build();
        }
        if (!component.isStarted()) {
            return result.down().message("The component is not started.").build();
        }
        return fault().map(error -> result.down()
                        .message(error.detailOnOneLine())
                        .error(error.exception())
                        .detail("error.code", error.code().name()))
                .orElseGet(result::up)
                .build();
    }

    private Optional<TransformError> fault() {
        return engineFault().or(component.storeFaults()::latest).or(this::failedTransform);
    }

    private Optional<TransformError> failedTransform() {
        return component.transforms().stream()
                .filter(transform -> transform.state() == TransformStatus.State.FAILED)
                .findFirst()
                .map(transform -> ErrorCode.RUN_EXECUTION_FAILED.error("transform " + transform.name() + " of "
                        + transform.database() + " has failed, and stands still until it is resumed or dropped: "
                        + transform.lastError().orElse("")));
    }

    private Optional<TransformError> engineFault() {
        try {
            component.engine().probe();
            return Optional.empty();
        } catch (TransformException failure) {
            return Optional.of(failure.error());
        }
    }

    @Override
    public Map<String, Object> getMetaData() {
        return Map.of(CHECK_ID, id, CHECK_GROUP, getGroup());
    }

    @Override
    public String getId() {
        return id;
    }

    @Override
    public String getGroup() {
        return "camel";
    }

    @Override
    public boolean isReadiness() {
        return true;
    }

    @Override
    public boolean isLiveness() {
        return false;
    }

    @Override
    public boolean isEnabled() {
        return enabled;
    }

    @Override
    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }
}
