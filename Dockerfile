FROM python:3.12-slim

# llama.cpp, which runs the built-in model, needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 tesseract-ocr-eng tesseract-ocr-rus \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --constraints /source/requirements.lock /source \
    && useradd --home-dir /data --create-home provod

USER provod
ENV PROVOD_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["provod"]
CMD ["serve", "--host", "0.0.0.0"]
