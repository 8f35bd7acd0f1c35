// The service worker. Each release fills a cache of its own before it takes over, so files of two releases never mix.

export {};

declare const self: ServiceWorkerGlobalScope;
declare const FILES: string[];
declare const VERSION: string;

// Copies of the site under other paths of one origin share its cache storage.
const prefix = `tidepool ${self.registration.scope} `;
const current = prefix + VERSION;

async function install(): Promise<void> {
  const cache = await caches.open(current);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== current);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const url = new URL(request.url);
  const path = url.origin + url.pathname;
  const cached = await caches.match(path === self.registration.scope ? "index.html" : path, { cacheName: current });
  // Some hosts redirect index.html to its folder, and a browser will not navigate to a redirected response.
  return cached ? new Response(cached.body, cached) : fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(respond(event.request));
});
