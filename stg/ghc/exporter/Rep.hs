-- | Maps GHC's representations to Reprise's.
module Rep
  ( Rep (..), repsOf, repOf, repOfLetter, repName, isPointer, compatible
  , Signature (..), signature
  ) where

import Api

data Rep = Lifted | Evaluated | Word | Addr | Float | Double | Void
  deriving (Eq, Ord)

-- | The representation of each value of a type: none for a state token, several for a tuple.
repsOf :: Type -> [Rep]
repsOf = map fromPrimRep . typePrimRep
  where
    fromPrimRep rep = case rep of
      _ | isLiftedRep rep -> Lifted
        | isUnliftedRep rep -> Evaluated
      AddrRep -> Addr
      FloatRep -> Float
      DoubleRep -> Double
      _ -> Word -- A SIMD vector too, since only unsupported primops make one.

-- | The representation of a binder or an argument, which is never a tuple.
repOf :: Type -> Rep
repOf ty = case repsOf ty of
  rep : _ -> rep
  [] -> Void

-- | The representation that a letter in the primop table denotes.
repOfLetter :: Char -> Rep
repOfLetter letter = case letter of
  'w' -> Word
  'a' -> Addr
  'f' -> Float
  'd' -> Double
  _ -> Lifted

repName :: Rep -> String
repName rep = case rep of
  Lifted -> "ptr"
  Evaluated -> "!ptr"
  Word -> "word"
  Addr -> "addr"
  Float -> "float"
  Double -> "double"
  Void -> "void"

isPointer :: Rep -> Bool
isPointer rep = rep == Lifted || rep == Evaluated

-- | Whether GHC might keep both in one slot of an unboxed sum.
compatible :: Rep -> Rep -> Bool
compatible a b = a == b || any (\slot -> a `elem` slot && b `elem` slot) slots
  where slots = [[Lifted, Evaluated], [Word, Addr], [Float, Double]]

-- | The part of a call's signature that its type determines.
data Signature = Signature {parameterReps :: [Rep], resultReps :: Maybe [Rep]}

-- | The signature of a function of this type, applied to this many arguments.
signature :: Type -> Int -> Signature
signature ty count
  | count <= 0 = Signature [] (if isRepPolymorphic (unwrapType ty) then Nothing else Just (repsOf ty))
  | Just (argument, result) <- splitFunction ty, not (isRepPolymorphic argument) =
      let reps = if null (repsOf argument) then [Void] else repsOf argument
          rest = signature result (count - length reps)
      in rest {parameterReps = reps ++ parameterReps rest}
  | otherwise = Signature [] Nothing
