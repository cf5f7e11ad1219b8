export interface Gateway {
  /** Resolves to the receipt's number. */
  charge(cents: number): Promise<string>;
}

export const demoGateway: Gateway = { charge: async () => "demo" };
