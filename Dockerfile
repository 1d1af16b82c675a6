FROM python:3.12-slim

# compose.yaml passes PyPI's index for CUDA workers.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" torch==2.13.0

WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY judge_models judge_models
COPY worker worker
COPY service service
RUN pip install --no-cache-dir . \
    && useradd --create-home debate \
    && install -d -o debate /home/debate/.cache

USER debate
WORKDIR /home/debate
EXPOSE 8000
ENTRYPOINT ["debate"]
CMD ["api", "--host", "0.0.0.0"]
