import { defineConfig } from "vite";

export default defineConfig({
  // The page must work from any folder of a server.
  base: "./",
  build: { modulePreload: false },
});
