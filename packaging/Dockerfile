# From the checkout's root. This file has not been built or run.
#   docker build -f packaging/Dockerfile -t tributary .
#   docker run -p 3000:3000 -v tributary:/data -e TRIBUTARY_PUBLIC_URL=https://river.example tributary
FROM rust:1.96-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin tributary

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /data tributary
COPY --from=build /source/target/release/tributary /usr/local/bin/
USER tributary
WORKDIR /data
VOLUME /data
ENV TRIBUTARY_LISTEN=0.0.0.0:3000
EXPOSE 3000
ENTRYPOINT ["tributary"]
CMD ["serve"]
