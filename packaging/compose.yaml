# Tributary behind Caddy. Put RIVER_HOST=your.host.name in a file called .env beside this one.
name: tributary

services:
  tributary:
    # `docker load` gives it from a release's image file. No registry has it.
    image: tributary:latest
    pull_policy: never
    restart: unless-stopped
    environment:
      TRIBUTARY_CONFIG: /etc/tributary.toml
      TRIBUTARY_PUBLIC_URL: https://${RIVER_HOST:?put RIVER_HOST=your.host.name in .env}
      # No port is published, so only Caddy reaches it from the network below.
      TRIBUTARY_TRUSTED_PROXY: 172.29.113.0/24
    volumes:
      - data:/data
      - ./backups:/backups
      - ./tributary.toml:/etc/tributary.toml:ro

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      RIVER_HOST: ${RIVER_HOST}
      RIVER_UPSTREAM: tributary:3000
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - certificates:/data
      - ./Caddyfile:/etc/caddy/Caddyfile:ro

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.113.0/24

volumes:
  data:
  certificates:
