{-# LANGUAGE OverloadedStrings #-}

-- | The state of writing one module: the names in scope, and what the text so far has to declare.
module Render
  ( Render, Text, Operations (..), readOperations, Scope (..), runRender
  , text, spaced, commas, tuple, block, freshName, declareOnce, qualified, externalName
  , calleeName, constructorName, bind, binder, isUsed, restartNumbering
  ) where

import Control.Monad.Trans.Class (lift)
import Control.Monad.Trans.Reader (ReaderT, asks, local, runReaderT)
import Control.Monad.Trans.State.Strict (State, gets, modify', runState, state)
import Data.ByteString.Builder (Builder, stringUtf8)
import Data.List (intersperse)
import Data.Map.Strict (Map)
import qualified Data.Map.Strict as Map
import Data.Set (Set)
import qualified Data.Set as Set

import Api
import Lexical
import Origin
import Rep
import Replacement (isReplaced)

type Text = Builder

-- | The primops and STG exports that are available on the target.
data Operations = Operations
  { primops :: Map String [Rep] -- ^ With their parameters.
  , providers :: Map String String -- ^ The STG module of stg/ghc that exports each name.
  }

-- | Parses lines of the forms @primop NAME [LETTERS]@ and @export MODULE NAME@.
readOperations :: String -> Operations
readOperations contents = Operations
  (Map.fromList [(name, map repOfLetter (concat letters)) | "primop" : name : letters <- rows])
  (Map.fromList [(name, provider) | ["export", provider, name] <- rows])
  where rows = map words (lines contents)

data Scope = Scope
  { operations :: Operations
  , thisModule :: Module
  , topLevelNames :: Set String
  , localNames :: VarEnv String
  , joinParameters :: VarEnv [Rep]
  , usedVariables :: VarSet
  , definitions :: Definitions
  , origins :: VarEnv Origin -- ^ Of the top-level variables.
  , outermost :: Maybe Origin
  , captureOrigin :: Maybe Origin -- ^ Of the innermost call of @shift@ or @control0@.
  , depth :: Int
  }

data Needs = Needs
  { nextNumber :: !Int
  , imports :: !(Set String)
  , declarations :: !(Map String Text)
  }

type Render = ReaderT Scope (State Needs)

-- | Also returns the modules that were referenced, and the declarations that were requested.
runRender :: Operations -> Module -> Render a -> (a, [String], [Text])
runRender targetOperations this action = (result, Set.toList (imports needs), Map.elems (declarations needs))
  where
    scope = Scope targetOperations this Set.empty emptyVarEnv emptyVarEnv emptyVarSet Map.empty emptyVarEnv Nothing Nothing 0
    (result, needs) = runState (runReaderT action scope) (Needs 1 Set.empty Map.empty)

text :: String -> Text
text = stringUtf8

spaced, commas, tuple :: [Text] -> Text
spaced = mconcat . intersperse " "
commas = mconcat . intersperse ", "
tuple [] = "(# #)"
tuple parts = "(# " <> commas parts <> " #)"

-- | Braces around items, one to a line.
block :: Render [Text] -> Render Text
block items = do
  -- The limit keeps the size of deeply nested code linear.
  level <- asks (min 24 . (+ 1) . depth)
  parts <- local (\scope -> scope {depth = level}) items
  let newline = text ('\n' : replicate level ' ')
  pure (if null parts then "{}" else "{" <> newline <> mconcat (intersperse (";" <> newline) parts) <> " }")

restartNumbering :: Render ()
restartNumbering = lift (modify' (\needs -> needs {nextNumber = 1}))

freshName :: String -> Render String
freshName original = do
  number <- lift (state (\needs -> (nextNumber needs, needs {nextNumber = nextNumber needs + 1})))
  let name = numberedText original number
  taken <- asks (Set.member name . topLevelNames)
  if taken then freshName original else pure name

-- | Adds a declaration to the module unless it already has one for the key, and returns its name.
-- The key contains a space, so it cannot clash with a Haskell name.
declareOnce :: String -> (Text -> Render Text) -> Render Text
declareOnce key declare = do
  let name = text (variableText key)
  known <- lift (gets (Map.member key . declarations))
  if known then pure name else do
    declaration <- declare name
    lift (modify' (\needs -> needs {declarations = Map.insert key declaration (declarations needs)}))
    pure name

-- | A reference to a name in the given STG module.
qualified :: String -> String -> Render Text
qualified definingModule name = do
  lift (modify' (\needs -> needs {imports = Set.insert definingModule (imports needs)}))
  pure (text definingModule <> "." <> text name)

global :: (String -> String) -> Name -> Render Text
global spell name = do
  this <- asks thisModule
  if nameModule name == this
    then pure (text (spell (getOccString name)))
    else qualified (moduleText (nameModule name)) (spell (getOccString name))

externalName :: Name -> Render Text
externalName name = asks thisModule >>= \this ->
  if isReplaced this name then qualified "Reprise.Reprise.Threaded" (getOccString name) else global variableText name

-- | A reference at the head of a call, which may be redirected to a fast path for small integers.
calleeName :: Name -> Render Text
calleeName name = do
  this <- asks thisModule
  hasFastPath <- asks ((== Just "SmallInteger") . Map.lookup fastPathName . providers . operations)
  if hasFastPath && nameModule name /= this && moduleText (nameModule name) == "GhcBignum.GHC.Num.Integer"
    then qualified "SmallInteger" fastPathName
    else externalName name
  where fastPathName = [if c == '#' then '_' else c | c <- getOccString name]

constructorName :: DataCon -> Render Text
constructorName = global constructorText . getName

isUsed :: Id -> Render Bool
isUsed var = asks (elemVarSet var . usedVariables)

-- | Brings the variables into scope for the duration of an action.
bind :: [Id] -> ([String] -> Render a) -> Render a
bind vars action = do
  names <- mapM (freshName . displayName) vars
  local (\scope -> scope {localNames = extendVarEnvList (localNames scope) (zip vars names)}) (action names)

-- | A parameter or a result, with its representation.
binder :: Id -> String -> Render Text
binder var name = do
  used <- isUsed var
  let shown = if used then text name else "_"
  pure $ case repOf (idType var) of
    Void -> "()"
    Evaluated | used -> "!" <> shown
    rep | isPointer rep -> shown
        | otherwise -> shown <> "::" <> text (repName rep)
