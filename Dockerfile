# A worker for any job: jobs reach it through the work directory, so the image holds none.
# It builds in Millrace's repository and in any project that has millrace among its dependencies.
# A job's `external` packages and database drivers must be among those dependencies too.
ARG BUILD_BASE=node:22-bookworm
ARG BASE=node:22-bookworm-slim

FROM ${BUILD_BASE} AS build
WORKDIR /app
COPY . .
# In a project, workers get the very copy of Millrace that is installed there, wherever it came from.
RUN if [ -L node_modules/millrace ]; then \
      echo "node_modules/millrace is a link, which a build cannot follow. Run: npm install --install-links" >&2; exit 1; \
    elif [ -d node_modules/millrace ]; then \
      tar -czf installed-millrace.tgz -C node_modules millrace && rm -r node_modules \
      && npm pkg delete devDependencies.millrace && npm pkg set dependencies.millrace=file:installed-millrace.tgz; \
    fi
RUN npm install --include=dev --no-audit --no-fund
# Development tools go. Peers stay: they are zod and the storage and database drivers.
RUN node -e 'const json = require("./package.json"); \
      for (const name in json.devDependencies) if (!json.peerDependencies?.[name]) delete json.devDependencies[name]; \
      fs.writeFileSync("package.json", JSON.stringify(json, null, 2))' \
 && npm prune --include=dev --ignore-scripts --no-audit --no-fund \
 && ln -s "$(node -p 'path.dirname(require.resolve("millrace/package.json"))')/dist/lib/cli.js" millrace \
 && chmod +x millrace

FROM ${BASE}
COPY --from=build /app /app
RUN ln -s /app/millrace /usr/local/bin/millrace && mkdir /data && chown 1000:1000 /data
WORKDIR /app
USER 1000:1000
ENV NODE_ENV=production MILLRACE_HTTP_PORT=9464 MILLRACE_HTTP_ADDRESS=0.0.0.0
EXPOSE 9464
HEALTHCHECK --interval=30s --timeout=5s CMD ["node", "-e", \
  "fetch(`http://127.0.0.1:${process.env.MILLRACE_HTTP_PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["millrace"]
CMD ["worker"]
