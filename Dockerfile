# Any Debian 12 image will do as the base.
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BASE_IMAGE} AS build
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /src
COPY scripts/packages/build.txt ./
RUN apt-get update \
    && grep -v '^#' build.txt \
       | DEBIAN_FRONTEND=noninteractive xargs apt-get install -y --no-install-recommends
COPY . .
RUN cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DVORHALT_BUILD_TESTS=OFF \
    && cmake --build build -j "$(nproc)" --target vorhalt-server vorhalt \
    && install -D --strip -t /out/bin build/bin/vorhalt-server build/bin/vorhalt
# The packages that hold the libraries which the programs link.
RUN objdump -p /out/bin/* | awk '$1 == "NEEDED" { print "*-linux-gnu*/" $2 }' \
    | xargs dpkg-query --search | grep -v '^diversion' | cut -d: -f1 | sort -u >/out/packages.txt

FROM ${BASE_IMAGE}
COPY --from=build /out/packages.txt /usr/local/share/vorhalt/packages.txt
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive xargs -a /usr/local/share/vorhalt/packages.txt \
       apt-get install -y --no-install-recommends \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
COPY --from=build /out/bin/ /usr/local/bin/
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
ENV VORHALT_LISTEN=0.0.0.0:50051 \
    VORHALT_HEALTH_LISTEN=0.0.0.0:50052 \
    VORHALT_METRICS_LISTEN=0.0.0.0:9464
EXPOSE 50051 50052 9464
# The health port stays plaintext when the server is given a certificate.
HEALTHCHECK --interval=10s --timeout=5s \
    CMD ["vorhalt", "health", "--server=127.0.0.1:50052", "--timeout=3"]
ENTRYPOINT ["vorhalt-server"]
