# A whole site on one host, which workers on other hosts can join: see docs/operations.md.
name: tabletop-ladder

x-service: &service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    target: service
    args: {GAME_PACKAGES: "${GAME_PACKAGES:-}"}
  restart: unless-stopped
  init: true
  # Any other setting in .env, such as LADDER_SIGNUP, reaches these roles as it is.
  env_file: .env
  environment:
    LADDER_PRODUCTION: "1"
    # Or each change of the workers' number would restart these roles.
    WORKERS: ""
    LADDER_SECRET_KEY: ${LADDER_SECRET_KEY:?}
    LADDER_WORKER_TOKEN: ${LADDER_WORKER_TOKEN:?}
    LADDER_URL: https://${DOMAIN:?}
    LADDER_GATEWAY_ADDRESS: grpcs://${DOMAIN:?}:443
    LADDER_ALLOWED_HOSTS: web
    DATABASE_URL: postgres://ladder:${POSTGRES_PASSWORD:?}@postgres:5432/postgres
    REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
  volumes: ["data:/data"]
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  migrate:
    <<: *service
    command: [ladder, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *service
    command: [ladder, serve, web, --host=0.0.0.0, --port=8000, --processes=4]
    healthcheck:
      # Docker hands its client's proxy settings to every container.
      test: [CMD, python, -c, "import httpx; httpx.get('http://web:8000/readyz', trust_env=False).raise_for_status()"]

  gateway:
    <<: *service
    command: [ladder, serve, gateway, --host=0.0.0.0, --port=50051, "--advertise=${PRIVATE_IP:-gateway}:50051"]
    ports: ["${PRIVATE_IP:-127.0.0.1}:50051:50051"]

  scheduler:
    <<: *service
    command: [ladder, serve, scheduler]
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_started}

  # It runs strangers' code, so it gets no database, no storage and no other secret.
  worker:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      target: worker
      args: {GAME_PACKAGES: "${GAME_PACKAGES:-}", BOT_PACKAGES: "${BOT_PACKAGES:-}"}
    command: [ladder, serve, worker, --cores=2]
    # Compose forgets --scale at the next `up`. With no default, a site never gains a worker unasked.
    scale: ${WORKERS:?set it in .env to the number of worker containers, which may be 0}
    restart: unless-stopped
    init: true
    environment:
      LADDER_PRODUCTION: "1"
      LADDER_URL: http://web:8000
      LADDER_WORKER_TOKEN: ${LADDER_WORKER_TOKEN:?}
      REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
    # Docker's own profiles forbid the namespaces that the bots' sandbox is made of.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    mem_limit: 8g
    pids_limit: 2048
    # Time to finish the matches under way.
    stop_grace_period: 15m
    # So these stop after it: a match needs them to its end, and remote bots come through the proxy.
    depends_on:
      web: {condition: service_healthy}
      gateway: {condition: service_started}
      proxy: {condition: service_started}
      redis: {condition: service_started}

  proxy:
    image: nginx:1.26
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ./tls:/etc/nginx/tls:ro
    depends_on:
      # nginx looks up their addresses only when it starts.
      web: {condition: service_healthy, restart: true}
      gateway: {condition: service_started, restart: true}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: ladder
      POSTGRES_DB: postgres
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ladder]
      interval: 2s
      retries: 30

  # It keeps nothing: the scheduler sends again whatever it loses.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    ports: ["${PRIVATE_IP:-127.0.0.1}:6379:6379"]

volumes:
  data:
  postgres:
