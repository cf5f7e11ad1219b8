import { Effect, Layer } from "effect";
import { Digest, Kdf, Password, SecureRandom } from "effect/crypto";

const policy = (iterations: number) =>
  Password.layer({ algorithm: Kdf.pbkdf2({ hash: Digest.sha256, iterations }) }).pipe(
    Layer.provide([Kdf.layerWebCrypto, SecureRandom.layerWebCrypto]),
  );

export function register(password: string, iterations: number): Promise<string> {
  return Effect.gen(function* () {
    const passwords = yield* Password.Password;
    return yield* passwords.hash(password);
  }).pipe(Effect.provide(policy(iterations)), Effect.runPromise);
}

export function login(password: string, stored: string, iterations: number): Promise<string | null> {
  return Effect.gen(function* () {
    const passwords = yield* Password.Password;
    if (!(yield* passwords.verify(password, stored))) return null;
    return (yield* passwords.needsRehash(stored)) ? yield* passwords.hash(password) : stored;
  }).pipe(Effect.provide(policy(iterations)), Effect.runPromise);
}
