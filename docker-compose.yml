# docker compose up -d            starts the daemon
# docker compose logs daemon      shows an address for each role
# docker compose run --rm client  plays in it
# docker compose up -d front      starts a cluster on port 8080 instead: see docs/cluster.md

x-node: &node
  build: .
  profiles: [cluster]
  environment:  # the tokens come from the shell, or from a file .env
    LIFED_NATS: nats://nats:4222
    LIFED_HOST_TOKEN:
    LIFED_PLAYER_TOKEN:
    LIFED_VIEWER_TOKEN:
  depends_on: [nats]
  restart: unless-stopped

services:
  daemon:
    build: .
    environment:
      LIFED_ALLOW_HOST: daemon
    ports:
      - "127.0.0.1:3323:3323"
    volumes:
      - games:/home/life/data
    restart: unless-stopped

  client:
    build: .
    profiles: [client]
    # It plays as a host, with the token that the daemon keeps in its volume.
    entrypoint:
      - sh
      - -c
      - LIFECLIENT_TOKEN=$$(sed -n 's/^host //p' data/tokens) exec lifeclient "$$@"
      - lifeclient
    volumes:
      - games:/home/life/data:ro
    command: []
    environment:
      LIFECLIENT_URL: ws://daemon:3323
    stdin_open: true
    tty: true
    depends_on:
      daemon:
        condition: service_healthy

  # Whoever reaches NATS is trusted, so its port is not published.
  nats:
    image: nats:2.10
    profiles: [cluster]
    command: [--jetstream, --store_dir, /data]
    volumes:
      - nats:/data
    restart: unless-stopped

  first:
    <<: *node
    command: [lifed, --host, 0.0.0.0, --node, first]
    volumes:
      - first:/home/life/data

  second:
    <<: *node
    command: [lifed, --host, 0.0.0.0, --node, second]
    volumes:
      - second:/home/life/data

  relay:
    <<: *node
    command: [lifed, --host, 0.0.0.0, --node, relay, --relay]

  front:
    image: nginx:stable
    profiles: [cluster]
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - ./docs/examples/cluster-nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      first: {condition: service_healthy}
      second: {condition: service_healthy}
      relay: {condition: service_healthy}
    restart: unless-stopped

volumes:
  games:
  nats:
  first:
  second:
