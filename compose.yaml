# DEBATE_API_KEYS=secret docker compose up                   the API, Redis and CPU workers
# DEBATE_API_KEYS=secret docker compose --profile cuda up    and a CUDA worker

x-role: &role
  build: .
  init: true
  restart: unless-stopped
  depends_on: [redis]
  environment: &environment
    DEBATE_REDIS_URL: redis://redis:6379/0

services:
  redis:
    image: redis:7
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    restart: unless-stopped
    volumes: [jobs:/data]

  api:
    <<: *role
    ports: ["127.0.0.1:8000:8000"]
    environment:
      <<: *environment
      DEBATE_API_KEYS: ${DEBATE_API_KEYS:?Set DEBATE_API_KEYS to one or more secrets}

  worker:
    <<: *role
    command: worker --device cpu
    volumes: [kernels:/home/debate/.cache]

  cuda-worker:
    <<: *role
    profiles: [cuda]
    build:
      context: .
      args: {TORCH_INDEX: "https://pypi.org/simple"}
    command: worker --device cuda
    volumes: [kernels:/home/debate/.cache]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

volumes:
  jobs:
  kernels:
