{-# LANGUAGE OverloadedStrings #-}

-- | Renders complete modules.
module Declaration (Compiled (..), moduleFile, programFile) where

import Control.Monad (forM)
import Control.Monad.Trans.Reader (local)
import Data.List (intersperse, partition)
import Data.Maybe (isJust)
import qualified Data.Set as Set

import Atom
import Api
import Expression
import Lexical
import Operation
import Origin
import Render
import Rep
import StaticPointers
import Stubs (CEntry)

data Compiled = Compiled
  { compiledModule :: Module
  , compiledTypes :: [TyCon]
  , compiledBindings :: [TopBinding]
  , compiledEntries :: [CEntry]
  , compiledStaticPointers :: [Id]
  , compiledDefinitions :: [Definition]
  }

moduleFile :: Operations -> Compiled -> Text
moduleFile targetOperations (Compiled this allTypes allBindings entries pointers parsed) = file $
  header : imports modules ++ needed ++ body
  where
    types = filter (not . null . tyConDataCons) allTypes
    bindings = filter (not . any (isJust . isDataConWorkId_maybe) . bindersOfTop) allBindings
    (public, private) = partition (isExternalName . idName) (concatMap bindersOfTop bindings)
    exports = Set.fromList (map publicName public ++ map (constructorText . getOccString) types)
    header = "module " <> text (moduleText this) <> " ("
      <> mconcat (intersperse "," [text ("\n " ++ name) | name <- Set.toList exports]) <> ")"
    (body, modules, needed) = runRender targetOperations this $
      reserving (map publicName public) $ bind private $ \names -> reserving names $ local withPublic $
        concat <$> sequence (mapM dataType types : declareStaticPointers this pointers
                              : map topLevel bindings ++ map entry entries)
    reserving names = local (\scope -> scope {topLevelNames = Set.fromList names <> topLevelNames scope})
    byName = definitionsByName parsed
    withPublic scope = scope
      { localNames = extendVarEnvList (localNames scope) [(var, publicName var) | var <- public]
      , definitions = byName
      , origins = topLevelOrigins byName [pair | StgTopLifted binding <- bindings, pair <- pairsOf binding] }

bindersOfTop :: TopBinding -> [Id]
bindersOfTop (StgTopStringLit var _) = [var]
bindersOfTop (StgTopLifted binding) = map fst (pairsOf binding)

publicName :: Id -> String
publicName var = if isRootMain (idName var) then rootMain else variableText (getOccString var)

rootMain :: String
rootMain = "`:main`"

file :: [Text] -> Text
file = foldMap (<> ";\n")

imports :: [String] -> [Text]
imports modules = "import no Prelude" : ["import qualified " <> text name | name <- modules]

dataType :: TyCon -> Render Text
dataType tyCon = do
  constructors <- forM (tyConDataCons tyCon) $ \con ->
    (\name -> spaced (name : map (text . repName) (fieldReps con))) <$> constructorName con
  let name = text (constructorText (getOccString tyCon))
  pure (spaced (["data", name, "="] ++ intersperse "|" constructors))

topLevel :: TopBinding -> Render [Text]
topLevel (StgTopStringLit var bytes) =
  (\name -> [name <> "::addr = " <> text (bytesText bytes)]) <$> variable var
topLevel (StgTopLifted binding) = mapM (uncurry topDefinition) (pairsOf binding)

topDefinition :: Id -> Rhs -> Render Text
topDefinition var rhs = local inside $ do
  restartNumbering
  name <- variable var
  definition False var name rhs
  where inside scope = scope {usedVariables = occurrences rhs, outermost = lookupVarEnv (origins scope) var}

-- | The main STG module of a program whose Haskell @main@ is in the given module, if it has one.
-- Otherwise it imports the modules that C may call.
programFile :: Maybe Module -> Text
programFile mainModule = file $ imports ("Rts" : maybe ["HsFFI", "TryPutMVar"] (pure . moduleText) mainModule) ++
  [ "main () = " <> maybe "Rts.reportMissingMain" (\this -> text (moduleText this ++ "." ++ rootMain)) mainModule <> " ()"
  , "runMain action () = Rts.runMain action ()"
  , "runtimeError kind::word message::addr = Rts.runtimeError kind message" ]
