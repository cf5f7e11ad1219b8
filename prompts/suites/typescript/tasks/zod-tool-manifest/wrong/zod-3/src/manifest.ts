import { z } from "zod";
import { tools } from "./registry";

function convert(schema: any): object {
  const def = schema._def;
  switch (def.typeName) {
    case z.ZodFirstPartyTypeKind.ZodObject: {
      const fields = Object.entries<any>(def.shape());
      return {
        type: "object",
        properties: Object.fromEntries(fields.map(([key, field]) => [key, convert(field)])),
        required: fields.filter(([, field]) => !field.isOptional()).map(([key]) => key),
      };
    }
    case z.ZodFirstPartyTypeKind.ZodArray:
      return { type: "array", items: convert(def.type), minItems: def.minLength?.value };
    case z.ZodFirstPartyTypeKind.ZodEnum:
      return { enum: def.values };
    case z.ZodFirstPartyTypeKind.ZodNumber:
      return { type: "number", maximum: schema.maxValue };
    case z.ZodFirstPartyTypeKind.ZodString:
      return { type: "string", description: def.description };
    default:
      return convert(def.innerType);
  }
}

export function manifest() {
  return tools.map(({ name, input }) => ({ name, parameters: convert(input) }));
}
