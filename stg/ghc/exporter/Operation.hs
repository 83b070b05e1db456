{-# LANGUAGE OverloadedStrings #-}

-- | Primops, calls to C, and calls from C.
--
-- Note [What the target lacks]
-- A primop or C function that an STG module of stg/ghc exports becomes a call to that export. Any
-- other primop that is neither in the table nor in "Primop" becomes a call to an undefined C
-- function whose name explains the problem. Linking then fails only if the program can reach the
-- call.
module Operation (operation, entry) where

import Control.Applicative ((<|>))
import Control.Monad (zipWithM)
import Control.Monad.Trans.Reader (asks)
import Data.Char (isAlphaNum, toLower)
import Data.List (intercalate, stripPrefix)
import qualified Data.Map.Strict as Map
import Data.Maybe (fromMaybe)

import Atom
import Api
import Lexical
import Primop
import Render
import Rep
import Replacement (usesEventManager)
import Stubs

operation :: StgOp -> [StgArg] -> Type -> Render Text
operation op arguments result = do
  Operations table exported <- asks operations
  let values = valueArguments arguments
      apply reps function = applied function <$> atomsAs reps values
      isIn provider name = Map.lookup name exported == Just provider
      via provider name fallback
        | isIn provider name = qualified provider name >>= apply [Evaluated | takesThreads name, _ <- values]
        | otherwise = fallback
      fromTable name = (\reps -> applyPrimop name <$> atomsAs reps values) <$> Map.lookup name table
      expanded name = (<$> atomsAs [] values) <$> expandPrimop name
      primop name = via "Primops" ("primop_" ++ filter isAlphaNum name) $
        fromMaybe (foreignPrim ("unsupported_primop_" ++ filter isAlphaNum name)) (fromTable name <|> expanded name)
      foreignPrim symbol = declarePrim symbol (map argumentRep values) (repsOf result) >>= apply []
  case callOf op of
    Primop "tagToEnum#" | Just (con : _) <- tyConDataCons <$> tyConAppTyCon_maybe (unwrapType result) -> do
      example <- constructorName con
      apply [] ("tagToEnum# " <> example)
    Primop "labelThread#" | all (isPointer . argumentRep) values -> primop "labelThreadWithBytes#"
    Primop "newPromptTag#" -> primop "newOpaquePromptTag#"
    Primop "whereFrom#" | [_, _] <- values -> primop "whereFromIntoBuffer#"
    Primop name -> primop name
    ForeignPrim symbol
      | Just call <- stripPrefix "reprise_" symbol >>= fromTable . (++ "#") -> call
      -- GHC's Cmm for the primop NAME# is stg_NAMEzh.
      | Just name <- stripPrefix "stg_" symbol, (stem, "zh") <- splitAt (length name - 2) name
      , Just call <- fromTable (stem ++ "#") -> call
      | otherwise -> via "Primops" symbol (foreignPrim symbol)
    -- A constant, so that the optimiser can drop the threaded runtime's event manager.
    ForeignC (Symbol "rtsSupportsBoundThreads") _ _ ->
      asks (\scope -> if usesEventManager (thisModule scope) then "1#" else "0#")
    ForeignC (Symbol symbol) True _
      | isIn "Blocking" ("safe_" ++ symbol) && not (any (isPointer . argumentRep) values) ->
          qualified "Blocking" ("safe_" ++ symbol) >>= apply []
    ForeignC target safe ty -> via "Rts" (targetName target) $
      case (cParameters ty values, getResultType result) of
        (parameters, Just returned) | Just types <- sequence parameters ->
          declareForeign (if safe then "safe " else "") target types returned
            >>= apply (filter (/= Void) (parameterReps (signature ty (length arguments))))
        _ -> foreignPrim ("unsupported_call_with_heap_objects_" ++ targetName target)

-- | Some packages declare these with @Addr#@ parameters, and coerce their threads.
takesThreads :: String -> Bool
takesThreads = (`elem` ["rts_getThreadId", "eq_thread", "cmp_thread"])

targetName :: Target -> String
targetName (Symbol symbol) = symbol
targetName FirstArgument = "dynamic"

applied :: Text -> [Text] -> Text
applied function [] = function <> " ()"
applied function arguments = spaced (function : arguments)

declarePrim :: String -> [Rep] -> [Rep] -> Render Text
declarePrim symbol parameters results =
  declareForeign "prim " (Symbol symbol) (map plain parameters) result
  where
    plain rep = if isPointer rep then "ptr" else repName rep
    result = "(# " ++ intercalate ", " (map plain results) ++ " #)"

declareForeign :: String -> Target -> [String] -> String -> Render Text
declareForeign style target parameters result = declareOnce (unwords [targetName target, style ++ shape]) $ \own ->
  pure ("foreign " <> text style <> own <> " " <> text shape <> " = " <> text definition)
  where
    shape = "(" ++ intercalate ", " parameters ++ ") -> " ++ result
    definition = case target of
      Symbol symbol -> show symbol
      FirstArgument -> "dynamic"

-- | The import's type determines which arguments are arrays, because an argument may have been
-- coerced.
cParameters :: Type -> [StgArg] -> [Maybe String]
cParameters ty (value : rest) = case splitFunction ty of
  Just (parameter, remainder)
    | hasTyCon ["ByteArray#", "MutableByteArray#"] parameter -> Just "bytes" : cParameters remainder rest
    | hasTyCon arrayTypes parameter -> Just "objects" : cParameters remainder rest
    | otherwise -> cType (repOf parameter) : cParameters remainder rest
  Nothing -> cType (argumentRep value) : cParameters ty rest
  where arrayTypes = words "Array# MutableArray# SmallArray# SmallMutableArray# ArrayArray# MutableArrayArray#"
cParameters _ [] = []

-- | C leaves the high bits of a narrow result undefined.
getResultType :: Type -> Maybe String
getResultType ty = case typePrimRep ty of
  [Int8Rep] -> Just "int8"
  [Int16Rep] -> Just "int16"
  [Int32Rep] -> Just "int32"
  [Word8Rep] -> Just "uint8"
  [Word16Rep] -> Just "uint16"
  [Word32Rep] -> Just "uint32"
  _ -> cType (repOf ty)

-- | An argument is already extended to a word.
cType :: Rep -> Maybe String
cType Word = Just "int64"
cType rep = if isPointer rep then Nothing else Just (repName rep)

-- | How a Haskell type is marshalled to C.
data Marshal = Unit | Boolean | Boxed DataCon Rep

marshal :: Type -> Marshal
marshal ty = case tyConAppTyCon_maybe (unwrapType ty) of
  Just tyCon
    | tyCon == unitTyCon -> Unit
    | tyCon == boolTyCon -> Boolean
    | [con] <- tyConDataCons tyCon, [rep] <- fieldReps con -> Boxed con rep
  _ -> errorWithoutStackTrace "a foreign export has a type that cannot be passed to C"

marshalledType :: Marshal -> String
marshalledType Unit = "void"
marshalledType Boolean = "int64"
marshalledType (Boxed con Word) = case getOccString (dataConTyCon con) of
  "Char" -> "uint32"
  "Int" -> "int64"
  "Word" -> "uint64"
  'W' : 'o' : 'r' : 'd' : bits -> "uint" ++ bits
  name -> map toLower name
marshalledType (Boxed _ rep) = repName rep

-- | The declarations of a C function that boxes its arguments, calls Haskell and unboxes the result.
entry :: CEntry -> Render [Text]
entry (CEntry symbol callee parameterTypes resultType isAction) = do
  (parameters, arguments) <- unzip <$> zipWithM incoming [1 :: Int ..] (map marshal parameterTypes)
  (stable, function) <- case callee of
    Exported var -> (\name -> ([], "let f = " <> name)) <$> variable var
    Wrapped -> pure (["stable::addr"], "f <- deRefStablePtr# stable")
  run <- qualified "Reprise.Reprise.Runtime" (if isAction then "runIO" else "runNonIO")
  finish <- outgoing (marshal resultType)
  let name = text (variableText ("export " ++ symbol))
      types = ("addr" <$ stable) ++ map (text . marshalledType . marshal) parameterTypes
  body <- block (pure [function, "result <- " <> run <> " (" <> spaced ("f" : arguments) <> ") ()", finish])
  pure
    [ spaced (name : stable ++ parameters ++ ["() = do", body])
    , spaced [ "foreign export", name, "(" <> commas types <> ") ->"
             , text (marshalledType (marshal resultType)), "=", text (show symbol) ] ]
  where
    incoming index how = do
      let x = text ('x' : show index)
      (rep, boxed) <- case how of
        Boxed con rep -> (\name -> (rep, spaced [name, x])) <$> constructorName con
        _ -> (\false -> (Word, spaced ["tagToEnum#", false, "(" <> x, "/=# 0#)"]))
               <$> constructorName falseDataCon
      pure (x <> "::" <> text (repName rep), "(" <> boxed <> ")")
    outgoing Unit = pure "(# #)"
    outgoing Boolean = pure "dataToTag# result"
    outgoing (Boxed con _) = (\name -> "case result of { " <> name <> " x -> x }") <$> constructorName con
