# docker build -t kschedctl .
# docker run --rm -v "$PWD:/work" kschedctl explain -f cluster.yaml
FROM debian:12 AS build
ARG TARGETARCH
COPY . /source
RUN apt-get update && mkdir /unpacked && \
    tar -xf "$(/source/packaging/archive "linux-${TARGETARCH}")" -C /unpacked --strip-components 1

# It keeps a shell, which CI systems run their steps in. It has no kubectl, so it reads files and no live cluster.
FROM debian:12-slim
COPY --from=build /unpacked /usr/local
USER 65532
WORKDIR /work
ENTRYPOINT ["kschedctl"]
