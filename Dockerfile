# Any Debian 12 image will do as the base.
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /src
COPY scripts/packages/build.txt ./
RUN apt-get update \
    && grep -v '^#' build.txt \
       | DEBIAN_FRONTEND=noninteractive xargs apt-get install -y --no-install-recommends
COPY . .
RUN cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DVORHALT_BUILD_TESTS=OFF \
    && cmake --build build -j "$(nproc)" \
    && strip build/bin/*

FROM ${BASE_IMAGE}
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
       libabsl20220623 libgrpc++1.51 libhwy1 libprometheus-cpp-pull1.0 libprotobuf32 libspdlog1.10 \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
COPY --from=build /src/build/bin/vorhalt-server /src/build/bin/vorhalt /usr/local/bin/
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
EXPOSE 50051 9464
HEALTHCHECK --interval=10s --timeout=5s CMD ["vorhalt", "health", "--timeout=3"]
# Flags given to the container come after these, and so override them.
ENTRYPOINT ["vorhalt-server", "--listen=0.0.0.0:50051", "--metrics_listen=0.0.0.0:9464"]
