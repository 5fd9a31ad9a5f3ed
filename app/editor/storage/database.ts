// IndexedDB, with promises.

/** A database that is opened when first needed, and again if the browser closes it, as on clearing the site's data. */
export class Database {
  readonly #name: string;
  readonly #stores: Record<string, IDBObjectStoreParameters>;
  #opening: Promise<IDBDatabase> | undefined;
  /** The connection, if it is open now. */
  connection: IDBDatabase | undefined;

  constructor(name: string, stores: Record<string, IDBObjectStoreParameters>) {
    this.#name = name;
    this.#stores = stores;
  }

  async get<Value>(store: string, key: string): Promise<Value | undefined> {
    return result((await this.#open()).transaction(store).objectStore(store).get(key));
  }

  async getAll<Value>(store: string): Promise<Value[]> {
    return result((await this.#open()).transaction(store).objectStore(store).getAll());
  }

  async has(store: string, key: string): Promise<boolean> {
    return (await result((await this.#open()).transaction(store).objectStore(store).count(key))) > 0;
  }

  /** One transaction. Over an open connection it starts before this returns, so that it also works as the page closes. */
  async write(stores: string[], job: (...stores: IDBObjectStore[]) => unknown): Promise<void> {
    const transaction = (this.connection ?? (await this.#open())).transaction(stores, "readwrite");
    const finished = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    await Promise.all([job(...stores.map((store) => transaction.objectStore(store))), finished]);
  }

  #open(): Promise<IDBDatabase> {
    this.#opening ??= (async () => {
      const request = indexedDB.open(this.#name);
      request.onupgradeneeded = () => {
        for (const [store, keys] of Object.entries(this.#stores)) request.result.createObjectStore(store, keys);
      };
      this.connection = await result(request);
      this.connection.onclose = () => {
        this.connection = this.#opening = undefined;
      };
      return this.connection;
    })();
    return this.#opening;
  }
}

export function result<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
