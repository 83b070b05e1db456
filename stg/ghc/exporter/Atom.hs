{-# LANGUAGE OverloadedStrings #-}

-- | Variables and literals.
module Atom (variable, calledVariable, atom, atomsAs, argumentRep, valueArguments, rubbish, fieldReps) where

import Control.Monad (zipWithM)
import Control.Monad.Trans.Reader (asks)

import Api
import Lexical
import Render
import Rep

variable, calledVariable :: Id -> Render Text
variable = namedBy externalName
calledVariable = namedBy calleeName

namedBy :: (Name -> Render Text) -> Id -> Render Text
namedBy external var = asks ((`lookupVarEnv` var) . localNames) >>= maybe other (pure . text)
  where
    other
      | repOf (idType var) == Void = pure "()"
      | isAbsent var = rubbish
      | Just con <- isDataConWorkId_maybe var =
          if isNullaryRepDataCon con then constructorName con else curried con
      | otherwise = external (idName var)

-- | The placeholder for a value that is never used. It must be safe to evaluate, because GHC puts
-- such values in strict fields and unlifted parameters.
rubbish :: Render Text
rubbish = constructorName unitDataCon

-- | A constructor as a function, which also takes the void arguments that it does not store.
curried :: DataCon -> Render Text
curried con = declareOnce key $ \name -> do
  constructor <- constructorName con
  let reps = concat [if null own then [Void] else own | (ty, _) <- constructorFields con, let own = repsOf ty]
      fields = zip reps [text ('x' : show i) | i <- [1 :: Int ..]]
      parameter (Void, _) = "()"
      parameter (rep, field) = if isPointer rep then field else field <> "::" <> text (repName rep)
  pure (spaced (name : map parameter fields ++ "=" : constructor : [x | (rep, x) <- fields, rep /= Void]))
  where key = "new " ++ moduleText (nameModule (getName con)) ++ "." ++ getOccString con ++ " "

fieldReps :: DataCon -> [Rep]
fieldReps = concatMap reps . constructorFields
  where reps (ty, strict) = if strict && repsOf ty == [Lifted] then [Evaluated] else repsOf ty

atom :: StgArg -> Render Text
atom (StgVarArg var) = variable var
atom argument@(StgLitArg literal) = maybe filler (pure . text) (literalText literal)
  where
    filler = case argumentRep argument of
      Word -> pure "0#"
      Addr -> pure "(nullAddr# ())"
      Float -> pure "0.0#"
      Double -> pure "0.0##"
      Void -> pure "()"
      _ -> rubbish

argumentRep :: StgArg -> Rep
argumentRep argument = case (argument, repOf (stgArgType argument)) of
  (StgLitArg literal, Lifted) | isRubbish literal -> Evaluated
  (_, rep) -> rep

valueArguments :: [StgArg] -> [StgArg]
valueArguments = filter ((/= Void) . argumentRep)

-- | Arguments, converted to the representations that are expected, as far as those are known. They
-- differ where an unboxed sum keeps an address in a word's slot, or a float in a double's, and where
-- @unsafeCoerce#@ takes an object for its address.
atomsAs :: [Rep] -> [StgArg] -> Render [Text]
atomsAs expected = zipWithM convert (map Just expected ++ repeat Nothing)
  where
    convert expectedRep argument = maybe id call (conversion (argumentRep argument) expectedRep) <$> atom argument
    call primop value = "(" <> primop <> " " <> value <> ")"
    conversion Word (Just Addr) = Just "int2Addr#"
    conversion Addr (Just Word) = Just "addr2Int#"
    conversion Float (Just Double) = Just "float2Double#"
    conversion Double (Just Float) = Just "double2Float#"
    conversion actual (Just Addr) | isPointer actual = Just "anyToAddr#"
    conversion Addr (Just rep) | isPointer rep = Just "addrToAny#"
    conversion _ _ = Nothing
