# Build from the project's root. `service` runs web, gateway and scheduler; `worker` plays matches.
FROM python:3.13-slim-bookworm AS service
COPY . /src
# More games, separated by spaces: whatever pip installs. A path starts from deploy/.
ARG GAME_PACKAGES=""
RUN cd /src/deploy \
    && pip install --no-cache-dir -c /src/constraints.txt '/src[postgres,s3]' $GAME_PACKAGES \
    && cd / \
    && rm -rf /src \
    && useradd --system --create-home ladder \
    && install --directory --owner ladder --mode 0700 /data
ENV LADDER_DATA=/data
USER ladder

FROM service AS worker
USER root
# CI builds every starter with this list. Debian 12's plain rustc and cargo date from 2022; those
# that end in -web are kept current for its browsers.
COPY deploy/worker-packages.txt /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends $(cat /tmp/worker-packages.txt) \
    && rm -rf /var/lib/apt/lists/*
# More packages for hosted Python bots, separated by spaces.
ARG BOT_PACKAGES=""
RUN [ -z "$BOT_PACKAGES" ] || pip install --no-cache-dir $BOT_PACKAGES
ENV LADDER_BOT_PACKAGES=$BOT_PACKAGES
USER ladder
