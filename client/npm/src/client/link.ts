// The connection to the service. It stays with one replica, so that a level which it uploads is
// there for the next tick, and moves to another when that one stops or freezes.
import { setTimeout as sleep } from "node:timers/promises";
import * as grpc from "@grpc/grpc-js";
import type { MethodName } from "../engine.js";
import { serviceName } from "../generated/tables.js";
import { isLocal } from "./options.js";

export interface LinkOptions {
  server: string;
  credentials?: grpc.ChannelCredentials;
  token?: string | (() => string);
  channelOptions?: grpc.ChannelOptions;
  stallTimeoutMs: number;
  maxBackoffMs: number;
}

/** How a call ended: with a reply, or with a status that is not OK. */
export type Ending =
  | { code: grpc.status.OK; reply: Uint8Array }
  | { code: Exclude<grpc.status, grpc.status.OK>; message: string; pushbackMs?: number };

const { READY, TRANSIENT_FAILURE, SHUTDOWN } = grpc.connectivityState;
const SERVICE_CONFIG = { loadBalancingConfig: [{ pick_first: { shuffleAddressList: true } }] };
const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export class Link {
  private client: grpc.Client;
  private closed = false;
  /** The last replica froze, and no other has answered yet. */
  private stalled = false;
  private probing = false;
  private lastAnswer = 0;
  /** Goes up with each connection, which may be to a replica that has no levels. */
  connections = 0;

  constructor(private readonly options: LinkOptions) {
    this.client = this.connect();
  }

  /** Whether it is worth waiting for a reply. */
  get usable(): boolean {
    if (this.closed) return false;
    const state = this.client.getChannel().getConnectivityState(true);
    return state === READY || (state !== TRANSIENT_FAILURE && !this.stalled);
  }

  /** Why it is not usable. */
  get trouble(): string {
    if (this.closed) return "the client is closed";
    return `${this.stalled ? "no answer from" : "cannot connect to"} ${this.options.server}`;
  }

  /** Waits until the first attempt to connect has ended, either way. */
  async settle(timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    const channel = this.client.getChannel();
    while (![READY, TRANSIENT_FAILURE].includes(channel.getConnectivityState(true))) {
      if (performance.now() > deadline) {
        this.stalled = true;
        return;
      }
      await sleep(2);
    }
  }

  /** `deadline` is on the clock of performance.now(). It never rejects. */
  call(method: MethodName, request: Uint8Array, deadline: number): Promise<Ending> {
    return new Promise<Ending>((resolve) => {
      const { token } = this.options;
      const metadata = new grpc.Metadata();
      if (token !== undefined) {
        const text = (typeof token === "string" ? token : token()).trim();
        // gRPC's own error would quote it.
        if (!/^[!-~]+$/.test(text)) throw new Error("the token must be printable ASCII");
        metadata.set("authorization", `Bearer ${text}`);
      }
      this.client.makeUnaryRequest<Uint8Array, Uint8Array>(
        `/${serviceName}/${method}`,
        asBuffer,
        (bytes) => bytes,
        request,
        metadata,
        { deadline: Math.ceil(Date.now() + deadline - performance.now()) },
        (error, reply) => resolve(this.note(error, reply)),
      );
    }).catch((error: unknown) => ({ code: grpc.status.UNKNOWN, message: String(error) }));
  }

  /**
   * For when a reply was late. A replica that is only busy still answers an empty batch, and one
   * that answers nothing at all is left.
   */
  async checkForStall(): Promise<void> {
    if (this.probing || !this.usable) return;
    this.probing = true;
    const start = performance.now();
    await this.call("SolveInterceptBatch", new Uint8Array(), start + this.options.stallTimeoutMs);
    this.probing = false;
    const waited = performance.now() - start;
    // If the time ran far over, it was this process that stood still.
    const silent = this.lastAnswer < start && waited < 2 * this.options.stallTimeoutMs;
    if (!silent || waited < this.options.stallTimeoutMs / 2 || this.closed) return;
    this.stalled = true;
    this.client.close();
    this.client = this.connect();
  }

  close(): void {
    this.closed = true;
    this.client.close();
  }

  private note(error: grpc.ServiceError | null, reply?: Uint8Array): Ending {
    const { OK, DEADLINE_EXCEEDED, UNAVAILABLE, CANCELLED } = grpc.status;
    const code = error?.code ?? OK;
    if (code !== DEADLINE_EXCEEDED && code !== UNAVAILABLE && code !== CANCELLED) {
      this.lastAnswer = performance.now();
      this.stalled = false;
    }
    if (code === OK) return { code, reply: reply ?? new Uint8Array() };
    const pushbackMs = Number(error?.metadata.get("grpc-retry-pushback-ms")[0]) || 0;
    return { code, message: error?.details ?? "", pushbackMs };
  }

  private connect(): grpc.Client {
    const { server, credentials, channelOptions, maxBackoffMs } = this.options;
    const client = new grpc.Client(server, credentials ?? grpc.credentials.createInsecure(), {
      "grpc.service_config": JSON.stringify(SERVICE_CONFIG),
      // A shared pool would hand a new channel the frozen connection again.
      "grpc.use_local_subchannel_pool": 1,
      "grpc.initial_reconnect_backoff_ms": 100,
      "grpc.max_reconnect_backoff_ms": maxBackoffMs,
      "grpc.max_receive_message_length": 64 << 20,
      // gRPC would send even a call to this machine through http_proxy.
      "grpc.enable_http_proxy": Number(!isLocal(server)),
      "grpc.enable_retries": 0,
      "grpc.enable_channelz": 0,
      ...channelOptions,
    });
    const channel = client.getChannel();
    const watch = () => {
      const state = channel.getConnectivityState(false);
      if (state === READY) this.connections++;
      if (state !== SHUTDOWN) channel.watchConnectivityState(state, Infinity, watch);
    };
    watch();
    channel.getConnectivityState(true);
    return client;
  }
}
