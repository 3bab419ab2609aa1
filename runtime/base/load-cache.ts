/** Remembers the latest few loads. Callers that ask at once share one; one that fails or finds nothing is forgotten. */
export class LoadCache<Value> {
  private readonly loads = new Map<string, Promise<Value>>();

  constructor(private readonly limit: number) {}

  get(key: string, load: () => Promise<Value>): Promise<Value> {
    const known = this.loads.get(key);
    if (known) return known;
    const loading = load();
    const forget = (): boolean => this.loads.delete(key);
    loading.then((value) => value ?? forget(), forget);
    this.loads.set(key, loading);
    if (this.loads.size > this.limit) this.loads.delete(this.loads.keys().next().value as string);
    return loading;
  }
}
