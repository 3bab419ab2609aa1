# export MILLRACE_REDIS_PASSWORD=$(openssl rand -hex 24)
# docker compose up --build --detach --scale worker=4
# docker compose cp my-input worker:/data/input
# docker compose run --rm millrace run jobs/word-count --input /data/input --output /data/output

x-millrace: &millrace
  build: .
  init: true
  environment:
    MILLRACE_REDIS_URL: redis://redis:6379
    MILLRACE_REDIS_PASSWORD: &password "${MILLRACE_REDIS_PASSWORD:?Set MILLRACE_REDIS_PASSWORD to a long random text}"
    MILLRACE_WORK_DIR: /data/.millrace
  depends_on:
    redis:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # No port is published: whoever can write to Redis can run code on the workers.
  redis:
    image: redis:7.2-bookworm
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction, --requirepass, *password]
    environment:
      REDISCLI_AUTH: *password
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      retries: 30
    volumes:
      - redis:/data
    restart: unless-stopped

  worker:
    <<: *millrace
    # MILLRACE_DATA may name a folder of the host, such as ./data, that user 1000 can write to.
    volumes:
      - ${MILLRACE_DATA:-data}:/data
    restart: unless-stopped
    stop_grace_period: 30s

  # The command line, for `docker compose run`. `up` does not start it.
  millrace:
    <<: *millrace
    profiles: [cli]
    command: [status]
    volumes:
      - ${MILLRACE_DATA:-data}:/data
      - ./jobs:/app/jobs:ro
    healthcheck:
      disable: true

volumes:
  redis:
  data:
