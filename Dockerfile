# Any Debian 12 image will do as the base.
ARG BASE_IMAGE=debian:bookworm-slim
# Any image with micromamba on its PATH.
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2

# Debian's gRPC has open advisories, so this takes conda-forge's current one. Build with --no-cache
# to get its fixes.
FROM ${MICROMAMBA_IMAGE} AS grpc
USER root
RUN micromamba create -y -q -p /opt/grpc --override-channels -c conda-forge libgrpc

FROM ${BASE_IMAGE} AS build
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /src
COPY scripts/packages/build.txt ./
RUN apt-get update \
    && grep -Ev '^(#|libabsl|libgrpc|libprotobuf|libssl|protobuf)' build.txt \
       | DEBIAN_FRONTEND=noninteractive xargs apt-get install -y --no-install-recommends
COPY --from=grpc /opt/grpc /opt/grpc
COPY . .
# Those libraries need the newer libstdc++ that lies beside them.
RUN cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DVORHALT_BUILD_TESTS=OFF \
      -DCMAKE_PREFIX_PATH=/opt/grpc -DCMAKE_EXE_LINKER_FLAGS="-L/opt/grpc/lib -Wl,-rpath,/opt/grpc/lib" \
    && cmake --build build -j "$(nproc)" --target vorhalt-server
RUN cmake --build build -j "$(nproc)" --target vorhalt \
    && install -D --strip -t /out/bin build/bin/vorhalt-server build/bin/vorhalt
# The libraries that the programs load: conda-forge's as files, with the records that scanners read,
# and Debian's as the names of their packages.
RUN ldd /out/bin/* | awk '$2 == "=>" { print $3 }' | xargs realpath --no-symlinks \
       | sort -u >/out/libraries.txt \
    && grep ^/opt/grpc/ /out/libraries.txt | xargs install -D -m 644 -t /out/grpc/lib \
    && cp -r /opt/grpc/conda-meta /out/grpc/ \
    && grep -v ^/opt/grpc/ /out/libraries.txt | sed 's|.*/|*-linux-gnu*/|' \
       | xargs dpkg-query --search | grep -v '^diversion' | cut -d: -f1 | sort -u >/out/packages.txt

FROM ${BASE_IMAGE}
COPY --from=build /out/packages.txt /usr/local/share/vorhalt/packages.txt
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive xargs -a /usr/local/share/vorhalt/packages.txt \
       apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
COPY --from=build /out/grpc/ /opt/grpc/
COPY --from=build /out/bin/ /usr/local/bin/
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
ENV VORHALT_LISTEN=0.0.0.0:50051 \
    VORHALT_HEALTH_LISTEN=0.0.0.0:50052 \
    VORHALT_METRICS_LISTEN=0.0.0.0:9464
# With the drain delay and the exit, this stays below the 10 s that Docker waits after SIGTERM.
ENV VORHALT_SHUTDOWN_TIMEOUT=8s
EXPOSE 50051 50052 9464
# The health port stays plaintext when the server is given a certificate. Docker reserves the
# exit code 2, which is that of `vorhalt health` when nothing answers.
HEALTHCHECK --interval=10s --timeout=5s \
    CMD ["sh", "-c", "vorhalt health --server=127.0.0.1:50052 --timeout=3 || exit 1"]
ENTRYPOINT ["vorhalt-server"]
