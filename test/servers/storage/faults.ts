import { expect, test } from "vitest";
import { MB, newFolder, noise, readInOrder, stageBytes, textAt } from "../../storage/contract.js";
import type { FaultyProxy } from "../support/proxy.js";

/** S3's GetObject, or a read from an HDFS data node. */
const FOR_BYTES = /^GET \S*(GetObject|namenoderpcaddress)/;

/** What a storage promises when its connections fail. `root` is reached through `proxy`. */
export function faultContract(root: () => string, proxy: () => FaultyProxy): void {
  /** Runs `scenario` once for each request that it makes after calling `arm`, cutting that request. */
  async function atEveryRequest(after: "request" | 0, scenario: (arm: () => void) => Promise<void>): Promise<void> {
    for (let skip = 0; ; skip++) {
      proxy().reset();
      await scenario(() => proxy().cut({ when: /^[A-Z]+ \/\S* HTTP/, after, skip }));
      if (proxy().cuts() === 0) return expect(skip).toBeGreaterThan(1);
    }
  }
  const LOSSES = [
    ["request", "request"],
    ["reply", 0],
  ] as const;

  test.each(LOSSES)("whichever %s is lost, a publisher learns rightly whether it won", (_, after) =>
    atEveryRequest(after, async (arm) => {
      const { storage, folder } = await newFolder(root());
      arm();
      expect(await storage.publish(`${folder}/manifest`, Buffer.from("same"))).toBe(true);
      expect(await storage.publish(`${folder}/manifest`, Buffer.from("same"))).toBe(false);
      expect(await storage.names(folder)).toEqual(["manifest"]);
    }),
  );

  test.each(LOSSES)("whichever %s is lost, a file is staged, placed and cleaned up after", (_, after) =>
    atEveryRequest(after, async (arm) => {
      const { storage, folder } = await newFolder(root());
      const [staging, final] = [`${folder}/.staging`, `${folder}/part`];
      arm();
      await storage.makeFolder(staging);
      await storage.write(final, [Buffer.from("old")]);
      await storage.place(await stageBytes("new", `${staging}/attempt`, final), final);
      await storage.remove(staging);
      expect(await textAt(final)).toBe("new");
      expect(await storage.names(folder)).toEqual(["part"]);
    }),
  );

  test("a read resumes after its connection drops", async () => {
    const { storage, folder } = await newFolder(root());
    const bytes = noise(3 * MB);
    await storage.write(`${folder}/file`, [bytes]);
    proxy().cut({ when: FOR_BYTES, after: 700_000, times: 3 });
    expect((await readInOrder(`${folder}/file`, { end: bytes.length })).equals(bytes)).toBe(true);
    proxy().cut({ when: FOR_BYTES, after: 700_000 });
    expect((await storage.read(`${folder}/file`))?.equals(bytes)).toBe(true);
    expect(proxy().cuts()).toBe(4);
  });

  test("a server that stays out of reach is a failure that may pass, and names the path", async () => {
    const { storage, folder } = await newFolder(root());
    proxy().cut({ when: /^/, after: "request", times: 100 });
    const message = expect.stringContaining(`${folder}: the connection failed`);
    await expect(storage.stat(folder)).rejects.toMatchObject({ name: "TransientError", message });
  });
}
