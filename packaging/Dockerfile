# scripts/release builds this from the static binary and the build machine's CA certificates.
FROM scratch
COPY tributary /usr/local/bin/tributary
COPY ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --chown=65532:65532 writable /
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV PATH=/usr/local/bin TRIBUTARY_LISTEN=0.0.0.0:3000 TRIBUTARY_DATABASE=/data/tributary.db
EXPOSE 3000
# An upgrade converts the stored pages before the server answers.
HEALTHCHECK --start-period=10m CMD ["tributary", "healthcheck"]
ENTRYPOINT ["tributary"]
CMD ["serve"]
