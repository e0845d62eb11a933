package dev.rankwire.runtime.datatype;

import java.util.List;
import java.util.function.UnaryOperator;

/** How a datatype was constructed from predefined ones, so that it can be made from others. */
public sealed interface TypeTree {
  TypeMap map();

  /**
   * The type map that the same constructors give when each predefined type is replaced. What they
   * were given in items scales with the replacements, and what they were given in bytes does not.
   */
  TypeMap rebuild(UnaryOperator<TypeMap> replacement);

  /** A leaf of the tree. */
  record Predefined(TypeMap map) implements TypeTree {
    @Override
    public TypeMap rebuild(UnaryOperator<TypeMap> replacement) {
      return replacement.apply(map);
    }
  }

  /** The result of any constructor that takes one old type. */
  record Derived(TypeMap map, TypeTree old, UnaryOperator<TypeMap> constructor)
      implements TypeTree {
    /** The constructor must not depend on anything that can change. */
    public Derived(TypeTree old, UnaryOperator<TypeMap> constructor) {
      this(constructor.apply(old.map()), old, constructor);
    }

    @Override
    public TypeMap rebuild(UnaryOperator<TypeMap> replacement) {
      return constructor.apply(old.rebuild(replacement));
    }
  }

  /** A struct, which owns its arrays. */
  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
  record Struct(TypeMap map, long[] blockLengths, long[] displacements, List<TypeTree> fields)
      implements TypeTree {
    public Struct(long[] blockLengths, long[] displacements, List<TypeTree> fields) {
      this(
          TypeConstructors.struct(blockLengths, displacements, i -> fields.get(i).map()),
          blockLengths.clone(),
          displacements.clone(),
          fields);
    }

    @Override
    public TypeMap rebuild(UnaryOperator<TypeMap> replacement) {
      List<TypeMap> rebuilt = fields.stream().map(field -> field.rebuild(replacement)).toList();
      return TypeConstructors.struct(blockLengths, displacements, rebuilt::get);
    }
  }
}
