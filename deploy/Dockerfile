FROM python:3.12-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends g++
# hnswlib would otherwise be compiled for this machine's processor alone.
ENV HNSWLIB_NO_NATIVE=1
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY shared shared
COPY services services
RUN python -m venv /opt/segue && /opt/segue/bin/pip install -c constraints.txt '.[server]'

FROM python:3.12-slim
# LightGBM links to OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 segue && install --directory --owner segue /var/lib/segue
COPY --from=build /opt/segue /opt/segue
ENV PATH=/opt/segue/bin:$PATH SEGUE_HOME=/var/lib/segue
USER segue
ENTRYPOINT ["segue"]
